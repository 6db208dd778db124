"%.40s cannot be used here": {pl: "nie można tu użyć wartości %.40s", de: "%.40s kann hier nicht verwendet werden"}
"%.63q is in the list twice": {pl: "%.63q występuje na liście dwa razy", de: "%.63q steht zweimal in der Liste"}
"%s is between %d and %d": {pl: "%s musi wynosić od %d do %d", de: "%s liegt zwischen %d und %d"}
"About you": {pl: "O tobie", de: "Über Sie"}
"Add one in Settings": {pl: "Dodaj model w ustawieniach", de: "In den Einstellungen hinzufügen"}
"An agent is a chosen set of servers and tools, behind one MCP address. With a model, it also runs here.": {pl: "Agent to wybrany zestaw serwerów i narzędzi pod jednym adresem MCP. Z modelem działa także tutaj.", de: "Ein Agent ist eine Auswahl von Servern und Tools hinter einer MCP-Adresse. Mit einem Modell läuft er auch hier."}
"Ask before calls that read, too": {pl: "Pytaj także przed odczytami", de: "Auch vor lesenden Aufrufen fragen"}
"At this address a client can build, test, publish and schedule agents, with your permissions. It signs in through the browser.": {pl: "Pod tym adresem klient może z twoimi uprawnieniami budować, testować i publikować agentów oraz planować ich pracę. Loguje się przez przeglądarkę.", de: "Unter dieser Adresse kann ein Client mit Ihren Berechtigungen Agenten bauen, testen, veröffentlichen und einplanen. Er meldet sich über den Browser an."}
"Builds and operates agents, with the permissions of the person who asks.": {pl: "Buduje agentów i nimi zarządza, z uprawnieniami osoby, która o to prosi.", de: "Baut und betreibt Agenten, mit den Berechtigungen der Person, die darum bittet."}
"Capabilities": {pl: "Zdolności", de: "Fähigkeiten"}
"Changes always wait for approval": {pl: "Zmiany zawsze czekają na zatwierdzenie", de: "Änderungen warten immer auf Genehmigung"}
"Connect servers": {pl: "Łączenie serwerów", de: "Server verbinden"}
"Connection": {pl: "Połączenie", de: "Verbindung"}
"Default": {pl: "Domyślnie", de: "Standard"}
"Every agent that you run here is told this: your job, say, or how you like answers.": {pl: "Dowie się tego każdy agent, którego tu uruchomisz: na przykład czym się zajmujesz albo jakie odpowiedzi wolisz.", de: "Jeder Agent, den Sie hier ausführen, erfährt dies: etwa Ihre Aufgabe oder wie Sie Antworten mögen."}
"Finds, connects and checks MCP servers when it is asked to. Connecting one waits for approval.": {pl: "Na prośbę wyszukuje, łączy i sprawdza serwery MCP. Połączenie serwera czeka na zatwierdzenie.", de: "Findet, verbindet und prüft auf Wunsch MCP-Server. Das Verbinden wartet auf Genehmigung."}
"High": {pl: "Wysoka", de: "Hoch"}
"Include execute": {pl: "Zezwól na polecenia", de: "Befehle erlauben"}
"It designs, tests and publishes other agents with you.": {pl: "Razem z tobą projektuje, testuje i publikuje innych agentów.", de: "Er entwirft, testet und veröffentlicht mit Ihnen andere Agenten."}
"It is gone, or you cannot see it.": {pl: "Już nie istnieje albo nie masz dostępu.", de: "Nicht mehr vorhanden oder für Sie nicht sichtbar."}
"Its model gets these with every message. So do the hosts that use it.": {pl: "Model agenta dostaje je z każdą wiadomością, podobnie jak hosty, które go używają.", de: "Sein Modell erhält sie mit jeder Nachricht, ebenso die Hosts, die ihn nutzen."}
"Jackfield always has calls like this one wait for approval.": {pl: "Jackfield zawsze wstrzymuje takie wywołania do zatwierdzenia.", de: "Jackfield lässt solche Aufrufe immer auf eine Genehmigung warten."}
"Knowledge bases": {pl: "Bazy wiedzy", de: "Wissensdatenbanken"}
"Longest reply in tokens": {pl: "Najdłuższa odpowiedź w tokenach", de: "Längste Antwort in Tokens"}
"Low": {pl: "Niska", de: "Niedrig"}
"Make one": {pl: "Utwórz", de: "Jetzt anlegen"}
"Medium": {pl: "Średnia", de: "Mittel"}
"Mode": {pl: "Tryb", de: "Modus"}
"Model settings": {pl: "Ustawienia modelu", de: "Modelleinstellungen"}
"Model": {pl: "Model", de: "Modell"}
"Monthly budget in US dollars": {pl: "Budżet miesięczny w USD", de: "Monatsbudget in US-Dollar"}
"Most steps in a run": {pl: "Limit kroków w przebiegu", de: "Höchstzahl der Schritte je Lauf"}
"Needs a model": {pl: "Wymaga modelu", de: "Braucht ein Modell"}
"None: only tools for other hosts": {pl: "Brak: tylko narzędzia dla hostów", de: "Keines: nur Tools für Hosts"}
"Not sent to Anthropic, which refuses it.": {pl: "Nie trafia do Anthropic, który odrzuca to ustawienie.", de: "Wird nicht an Anthropic gesendet, das diesen Wert ablehnt."}
"Reasoning effort": {pl: "Intensywność rozumowania", de: "Denkaufwand"}
"Runtime": {pl: "Środowisko", de: "Laufzeitumgebung"}
"Scratch": {pl: "Od zera", de: "Leerer Agent"}
"Skills": {pl: "Umiejętności", de: "Skills"}
"Start from": {pl: "Punkt wyjścia", de: "Ausgangspunkt"}
"Temperature": {pl: "Temperatura", de: "Temperatur"}
"The Architect": {pl: "Architekt", de: "Der Architekt"}
"The organization has no models yet.": {pl: "Organizacja nie ma jeszcze modeli.", de: "Die Organisation hat noch keine Modelle."}
"The provider's default": {pl: "Domyślnie u dostawcy", de: "Standard des Anbieters"}
"There are no knowledge bases for it to search.": {pl: "Nie ma baz wiedzy, które mógłby przeszukiwać.", de: "Es gibt keine Wissensdatenbanken, die er durchsuchen könnte."}
"There are no skills for it to load.": {pl: "Nie ma umiejętności, które mógłby wczytać.", de: "Es gibt keine Skills, die er laden könnte."}
"Top p": {pl: "Top p", de: "Top p"}
"Which calls wait for a person. Default: none, or writes if commands have a network.": {pl: "Które wywołania czekają na człowieka. Domyślnie none, a jeśli polecenia mają dostęp do sieci, writes.", de: "Welche Aufrufe auf eine Person warten. Standard: none, oder writes, wenn Befehle ein Netzwerk haben."}
"With a model, the agent also runs here: in chat, through the API and on a schedule.": {pl: "Z modelem agent działa także tutaj: na czacie, przez API i według harmonogramu.", de: "Mit einem Modell läuft der Agent auch hier: im Chat, über die API und nach Zeitplan."}
"With mode service, gives a shell.": {pl: "W trybie service udostępnia powłokę.", de: "Gibt im Modus service eine Shell."}
"With mode service, one that the connection allows. Default: its first.": {pl: "W trybie service: jedno z dozwolonych przez połączenie. Domyślnie pierwsze.", de: "Im Modus service eine, die die Verbindung erlaubt. Standard: ihre erste."}
"With mode service, the sandbox connection. Default: the first.": {pl: "W trybie service: połączenie z piaskownicą. Domyślnie pierwsze.", de: "Im Modus service die Sandbox-Verbindung. Standard: die erste."}
"You write its instructions and choose its servers.": {pl: "Samodzielnie piszesz instrukcje i wybierasz serwery.", de: "Sie schreiben seine Anweisungen und wählen seine Server."}
"a budget is a positive amount up to a billion, or 0 for none": {pl: "budżet to kwota dodatnia, najwyżej miliard, a 0 oznacza jego brak", de: "ein Budget ist ein positiver Betrag bis zu einer Milliarde, oder 0 für keines"}
"a config holds only what JSON can": {pl: "konfiguracja może zawierać tylko to, co da się zapisać w JSON", de: "eine Konfiguration enthält nur, was JSON darstellen kann"}
"a limit of output cannot be negative": {pl: "limit długości odpowiedzi nie może być ujemny", de: "ein Ausgabelimit darf nicht negativ sein"}
"a list has at most %d entries": {pl: "lista może mieć najwyżej %d pozycji", de: "eine Liste hat höchstens %d Einträge"}
"a profile is text of at most %d characters": {pl: "profil to tekst o długości najwyżej %d znaków", de: "ein Profil ist ein Text von höchstens %d Zeichen"}
"a step limit is between 1 and %d, or 0 for %d": {pl: "limit kroków wynosi od 1 do %d, a 0 oznacza %d", de: "ein Schrittlimit liegt zwischen 1 und %d; 0 bedeutet %d"}
"account must be organization, personal or platform": {pl: "account musi mieć wartość organization, personal lub platform", de: "account muss organization, personal oder platform sein"}
"only whoever made a draft can discard it": {pl: "wersję roboczą może odrzucić tylko osoba, która ją utworzyła", de: "nur wer einen Entwurf angelegt hat, kann ihn verwerfen"}
"reasoning effort is low, medium or high": {pl: "intensywność rozumowania to low, medium lub high", de: "der Denkaufwand ist low, medium oder high"}
"state, the default, gives a conversation files and no commands. service puts them on a sandbox connection.": {pl: "Domyślny tryb state daje rozmowie pliki, ale nie polecenia. Tryb service umieszcza je w połączeniu z piaskownicą.", de: "state, der Standard, gibt einer Unterhaltung Dateien und keine Befehle. service legt sie auf eine Sandbox-Verbindung."}
"the arguments are larger than the limit of %d bytes": {pl: "argumenty przekraczają limit %d bajtów", de: "die Argumente überschreiten das Limit von %d Bytes"}
"the arguments cannot be read: %.200s": {pl: "nie można odczytać argumentów: %.200s", de: "die Argumente können nicht gelesen werden: %.200s"}
"the config of %s does not fit its schema: %s": {pl: "konfiguracja zdolności %s nie pasuje do jej schematu: %s", de: "die Konfiguration von %s passt nicht zu ihrem Schema: %s"}
"the platform is Jackfield itself, so it takes no connection and no catalog_key": {pl: "platforma to sam Jackfield, więc nie przyjmuje połączenia ani catalog_key", de: "die Plattform ist Jackfield selbst und nimmt daher weder eine Verbindung noch einen catalog_key"}
"there is no capability %.63q; there are: %s": {pl: "nie ma zdolności %.63q; dostępne są: %s", de: "es gibt keine Fähigkeit %.63q; es gibt: %s"}
"there is no template %.63q": {pl: "nie ma szablonu %.63q", de: "es gibt keine Vorlage %.63q"}
"this address has an open invitation already": {pl: "ten adres ma już otwarte zaproszenie", de: "für diese Adresse gibt es bereits eine offene Einladung"}
"this agent has been published, so it cannot be discarded": {pl: "ten agent został już opublikowany, więc nie można go odrzucić", de: "dieser Agent wurde bereits veröffentlicht und kann daher nicht verworfen werden"}
"this must be a whole number, or empty": {pl: "wpisz liczbę całkowitą albo zostaw pole puste", de: "dies muss eine ganze Zahl sein oder leer bleiben"}
"give either content or content_base64": {pl: "podaj albo content, albo content_base64", de: "geben Sie entweder content oder content_base64 an"}
"this is not standard base64": {pl: "to nie jest standardowy base64", de: "das ist kein Standard-Base64"}
"the draft has no capability %.63q": {pl: "wersja robocza nie ma zdolności %.63q", de: "der Entwurf hat keine Fähigkeit %.63q"}
