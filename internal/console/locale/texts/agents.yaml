"%d servers": {en: ["%d server", "%d servers"], pl: ["%d serwer", "%d serwery", "%d serwerów"], de: ["%d Server", "%d Server"]}
"%d tools and the instructions, sent to the model with every message.": {en: ["%d tool and the instructions, sent to the model with every message.", "%d tools and the instructions, sent to the model with every message."], pl: ["%d narzędzie i instrukcje, wysyłane do modelu z każdą wiadomością.", "%d narzędzia i instrukcje, wysyłane do modelu z każdą wiadomością.", "%d narzędzi i instrukcje, wysyłane do modelu z każdą wiadomością."], de: ["%d Tool und die Anweisungen, mit jeder Nachricht an das Modell gesendet.", "%d Tools und die Anweisungen, mit jeder Nachricht an das Modell gesendet."]}
"A connection that you cannot see": {pl: "Połączenie, którego nie widzisz", de: "Eine Verbindung, die Sie nicht sehen können"}
"A new agent": {pl: "Nowy agent", de: "Ein neuer Agent"}
"Add %s to an agent": {pl: "Dodaj %s do agenta", de: "%s zu einem Agenten hinzufügen"}
"Add a server": {pl: "Dodaj serwer", de: "Server hinzufügen"}
"Show more servers": {pl: "Pokaż więcej serwerów", de: "Weitere Server anzeigen"}
"Add to the draft": {pl: "Dodaj do wersji roboczej", de: "Zum Entwurf hinzufügen"}
"An agent is a chosen set of servers and tools, behind one MCP address.": {pl: "Agent to wybrany zestaw serwerów i narzędzi pod jednym adresem MCP.", de: "Ein Agent ist eine Auswahl von Servern und Tools hinter einer MCP-Adresse."}
"An agent's tools come from the servers that are added to it.": {pl: "Narzędzia agenta pochodzą z dodanych do niego serwerów.", de: "Die Tools eines Agenten stammen von den Servern, die ihm hinzugefügt werden."}
"Build": {pl: "Budowa", de: "Aufbau"}
"Changes since version %d": {pl: "Zmiany od wersji %d", de: "Änderungen seit Version %d"}
"Connect your account": {pl: "Połącz swoje konto", de: "Ihr Konto verbinden"}
"Delete %s with its versions? Its address and its keys stop working.": {pl: "Usunąć %s wraz z wersjami? Jego adres i klucze przestaną działać.", de: "%s samt Versionen löschen? Seine Adresse und seine Schlüssel funktionieren dann nicht mehr."}
"Draft": {pl: "Wersja robocza", de: "Entwurf"}
"Each person's own account": {pl: "Własne konto każdej osoby", de: "Das eigene Konto jeder Person"}
"Each person's own": {pl: "Każdy własne", de: "Je eigenes Konto"}
"Each time that you publish, the version is kept here to go back to.": {pl: "Każda opublikowana wersja zostaje tutaj, aby można było do niej wrócić.", de: "Jede veröffentlichte Version bleibt hier erhalten, damit Sie zu ihr zurückkehren können."}
"Every member whose role may run agents.": {pl: "Każda osoba, której rola pozwala uruchamiać agentów.", de: "Jedes Mitglied, dessen Rolle Agenten ausführen darf."}
"Every server in the operator's file.": {pl: "Wszystkie serwery z pliku operatora.", de: "Alle Server aus der Betreiberdatei."}
"Instructions": {pl: "Instrukcje", de: "Anweisungen"}
"Make one, add servers to it, and publish it.": {pl: "Utwórz agenta, dodaj do niego serwery i opublikuj go.", de: "Erstellen Sie einen, fügen Sie Server hinzu und veröffentlichen Sie ihn."}
"Name in its address": {pl: "Nazwa w adresie", de: "Name in der Adresse"}
"New agent": {pl: "Nowy agent", de: "Neuer Agent"}
"No agents yet": {pl: "Nie ma jeszcze agentów", de: "Noch keine Agenten"}
"No servers yet": {pl: "Nie ma jeszcze serwerów", de: "Noch keine Server"}
"Not published yet": {pl: "Jeszcze nieopublikowany", de: "Noch nicht veröffentlicht"}
"Nothing is published yet": {pl: "Nic nie zostało jeszcze opublikowane", de: "Noch nichts veröffentlicht"}
"Open its page": {pl: "Otwórz jego stronę", de: "Seine Seite öffnen"}
"Optional. It cannot be changed later.": {pl: "Opcjonalna. Nie można jej później zmienić.", de: "Optional. Er lässt sich später nicht ändern."}
"Publish version %d again? Hosts get it at once.": {pl: "Opublikować ponownie wersję %d? Klienci dostaną ją od razu.", de: "Version %d erneut veröffentlichen? Clients erhalten sie sofort."}
"Publish": {pl: "Opublikuj", de: "Veröffentlichen"}
"Published": {pl: "Opublikowany", de: "Veröffentlicht"}
"Remove %s": {pl: "Usuń %s", de: "%s entfernen"}
"Roll back": {pl: "Przywróć", de: "Wiederherstellen"}
"Search to find the rest.": {pl: "Pozostałe znajdziesz wyszukiwarką.", de: "Die übrigen finden Sie über die Suche."}
"Servers": {pl: "Serwery", de: "Server"}
"Shared: %s": {pl: "Wspólne: %s", de: "Gemeinsam: %s"}
"Someone who may publish agents must publish this one.": {pl: "Tego agenta musi opublikować ktoś z takim uprawnieniem.", de: "Diesen Agenten muss jemand mit dem Recht dazu veröffentlichen."}
"The agent is deleted.": {pl: "Agenta usunięto.", de: "Der Agent wurde gelöscht."}
"The agent will use each caller's own account with this service. Yours stays yours.": {pl: "Agent użyje własnego konta każdej osoby w tej usłudze. Twoje pozostanie tylko Twoje.", de: "Der Agent nutzt bei diesem Dienst das eigene Konto jeder aufrufenden Person. Ihres bleibt Ihres."}
"The draft is saved as you work. Hosts get it when it is published.": {pl: "Wersja robocza zapisuje się na bieżąco. Klienci dostaną ją po opublikowaniu.", de: "Der Entwurf wird laufend gespeichert. Clients erhalten ihn nach der Veröffentlichung."}
"This agent has every server in the operator's file, and follows that file. To choose servers and tools, make an agent of your own.": {pl: "Ten agent ma wszystkie serwery z pliku operatora i zmienia się razem z nim. Aby wybrać serwery i narzędzia, utwórz własnego agenta.", de: "Dieser Agent hat alle Server aus der Betreiberdatei und folgt ihr. Um Server und Tools auszuwählen, erstellen Sie einen eigenen Agenten."}
"This server has not listed any tools yet, so there are none to tick.": {pl: "Ten serwer nie podał jeszcze żadnych narzędzi, więc nie ma czego zaznaczać.", de: "Dieser Server hat noch keine Tools genannt, daher gibt es nichts auszuwählen."}
"This server is restricted, but everyone who can run this agent will reach it.": {pl: "Dostęp do tego serwera jest ograniczony, ale dotrze do niego każdy, kto może uruchomić tego agenta.", de: "Dieser Server ist beschränkt, doch alle, die diesen Agenten ausführen dürfen, erreichen ihn."}
"Those that are shared with you appear here.": {pl: "Pojawią się tu agenci udostępnieni Tobie.", de: "Hier erscheinen die für Sie freigegebenen."}
"Unpublished changes": {pl: "Nieopublikowane zmiany", de: "Unveröffentlichte Änderungen"}
"Use this agent": {pl: "Użyj tego agenta", de: "Diesen Agenten nutzen"}
"Version %d is published.": {pl: "Wersja %d jest opublikowana.", de: "Version %d ist veröffentlicht."}
"Version %d": {pl: "Wersja %d", de: "Version %d"}
"Versions": {pl: "Wersje", de: "Versionen"}
"Whoever can use this agent reaches all of its servers through it, also restricted ones.": {pl: "Kto może używać tego agenta, dociera przez niego do wszystkich jego serwerów, także ograniczonych.", de: "Wer diesen Agenten nutzen darf, erreicht über ihn alle seine Server, auch beschränkte."}
"Whose account": {pl: "Czyje konto", de: "Wessen Konto"}
