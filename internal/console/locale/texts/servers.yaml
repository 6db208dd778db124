"%d agents": {en: ["%d agent", "%d agents"], pl: ["%d agent", "%d agentów", "%d agentów"], de: ["%d Agent", "%d Agenten"]}
"%d ms": {pl: "%d ms", de: "%d ms"}
"%d tools": {en: ["%d tool", "%d tools"], pl: ["%d narzędzie", "%d narzędzia", "%d narzędzi"], de: ["%d Tool", "%d Tools"]}
"A real call: it is checked and recorded like any other.": {pl: "To prawdziwe wywołanie: jest sprawdzane i zapisywane jak każde inne.", de: "Ein echter Aufruf: Er wird wie jeder andere geprüft und protokolliert."}
"A sealed token": {pl: "Zaszyfrowany token", de: "Ein verschlüsseltes Token"}
"Account": {pl: "Konto", de: "Konto"}
"Add another account": {pl: "Dodaj kolejne konto", de: "Weiteres Konto hinzufügen"}
"Add to agent": {pl: "Dodaj do agenta", de: "Zu Agent hinzufügen"}
"Agents that use it": {pl: "Używający go agenci", de: "Agenten, die ihn nutzen"}
"All categories": {pl: "Wszystkie kategorie", de: "Alle Kategorien"}
"All tools, also future ones": {pl: "Wszystkie narzędzia, także przyszłe", de: "Alle Tools, auch künftige"}
"An image that the tool returned": {pl: "Obraz zwrócony przez narzędzie", de: "Ein vom Tool geliefertes Bild"}
"Annotations": {pl: "Adnotacje", de: "Annotationen"}
"Any MCP server can be connected by its address, with Custom server.": {pl: "Każdy serwer MCP połączysz po adresie, przyciskiem „Własny serwer”.", de: "Jeder MCP-Server lässt sich mit „Eigener Server“ über seine Adresse verbinden."}
"Any sign-in": {pl: "Dowolne logowanie", de: "Jede Anmeldeart"}
"Ask again": {pl: "Zapytaj ponownie", de: "Erneut abfragen"}
"Ask the host's model": {pl: "Pytać model klienta", de: "Das Modell des Clients fragen"}
"Ask the person questions": {pl: "Zadawać pytania osobie", de: "Der Person Fragen stellen"}
"Asking the server for its tools…": {pl: "Pytamy serwer o narzędzia…", de: "Die Tools des Servers werden abgefragt …"}
"Begins each tool's name. Optional.": {pl: "Zaczyna nazwę każdego narzędzia. Opcjonalny.", de: "Steht vor jedem Toolnamen. Optional."}
"Besides its creator, owners and admins.": {pl: "Poza twórcą, właścicielami i administratorami.", de: "Neben Ersteller, Inhabern und Admins."}
"Browser sign-in": {pl: "Logowanie w przeglądarce", de: "Anmeldung im Browser"}
"Can edit": {pl: "Może edytować", de: "Darf bearbeiten"}
"Can see": {pl: "Może widzieć", de: "Darf sehen"}
"Can use": {pl: "Może używać", de: "Darf nutzen"}
"Catalogue": {pl: "Katalog", de: "Katalog"}
"Change its address or credential": {pl: "Zmień adres lub dane dostępu", de: "Adresse oder Zugangsdaten ändern"}
"Changing it drops the credentials, which belong to the old address.": {pl: "Zmiana usuwa dane dostępu, bo należą do starego adresu.", de: "Eine Änderung verwirft die Zugangsdaten, denn sie gehören zur alten Adresse."}
"Changing it renames the tools that hosts see.": {pl: "Zmiana wpływa na nazwy narzędzi u klientów.", de: "Eine Änderung benennt die Tools in den Clients um."}
"Choose a server, and connect it with “My own account”.": {pl: "Wybierz serwer i połącz go z opcją „Moje własne konto”.", de: "Wählen Sie einen Server und verbinden Sie ihn mit „Mein eigenes Konto“."}
"Chosen people": {pl: "Wybrane osoby", de: "Ausgewählte Personen"}
"Commerce": {pl: "Handel", de: "Handel"}
"Communication": {pl: "Komunikacja", de: "Kommunikation"}
"Connect a custom server": {pl: "Połącz własny serwer", de: "Eigenen Server verbinden"}
"Connect a server once, then give its tools to any agent.": {pl: "Połącz serwer raz i daj jego narzędzia dowolnemu agentowi.", de: "Verbinden Sie einen Server einmal und geben Sie seine Tools jedem Agenten."}
"Connect an account": {pl: "Połącz konto", de: "Konto verbinden"}
"Connect": {pl: "Połącz", de: "Verbinden"}
"Connected": {pl: "Połączone", de: "Verbunden"}
"Context": {pl: "Kontekst", de: "Kontext"}
"Credential": {pl: "Dane dostępu", de: "Zugangsdaten"}
"Custom server": {pl: "Własny serwer", de: "Eigener Server"}
"Data": {pl: "Dane", de: "Daten"}
"Delete %s and its credential? Agents that use it lose its tools.": {pl: "Usunąć %s wraz z danymi dostępu? Używający go agenci stracą jego narzędzia.", de: "%s samt Zugangsdaten löschen? Agenten, die ihn nutzen, verlieren seine Tools."}
"Description": {pl: "Opis", de: "Beschreibung"}
"Development": {pl: "Programowanie", de: "Entwicklung"}
"Every call acts as this account, whoever makes it.": {pl: "Każde wywołanie działa jako to konto, niezależnie od osoby.", de: "Jeder Aufruf handelt als dieses Konto, egal von wem."}
"Everyone": {pl: "Wszyscy", de: "Alle"}
"Failed": {pl: "Błąd", de: "Fehlgeschlagen"}
"Failing": {pl: "Nie działa", de: "Gestört"}
"Find a member or a group": {pl: "Znajdź osobę lub grupę", de: "Mitglied oder Gruppe suchen"}
"For a server that takes other headers. Their values are filled in under Settings, Secrets.": {pl: "Dla serwera, który wymaga innych nagłówków. Wartości wpisuje się w Ustawieniach, w Sekretach.", de: "Für Server, die andere Header verlangen. Die Werte werden unter Einstellungen, Geheimnisse eingetragen."}
"For people, such as “Work”.": {pl: "Dla ludzi, na przykład „Praca”.", de: "Für Menschen, etwa „Arbeit“."}
"Form": {pl: "Formularz", de: "Formular"}
"From the operator's file": {pl: "Z pliku operatora", de: "Aus der Betreiberdatei"}
"Give hosts its instructions": {pl: "Przekazywać klientom swoje instrukcje", de: "Clients seine Anweisungen mitgeben"}
"Hidden characters": {pl: "Ukryte znaki", de: "Versteckte Zeichen"}
"If the server needs one. It is sealed, and never shown again.": {pl: "Jeśli serwer go wymaga. Zostanie zaszyfrowany i nie będzie już pokazywany.", de: "Falls der Server eines braucht. Es wird verschlüsselt und nie wieder angezeigt."}
"Input schema": {pl: "Schemat wejścia", de: "Eingabeschema"}
"Its schema names no arguments.": {pl: "Schemat nie wymienia żadnych argumentów.", de: "Das Schema nennt keine Argumente."}
"Label": {pl: "Etykieta", de: "Bezeichnung"}
"Last asked": {pl: "Ostatnio pytany", de: "Zuletzt abgefragt"}
"Leave it empty to keep the sealed one.": {pl: "Zostaw puste, aby zachować zapisany.", de: "Leer lassen, um das gespeicherte zu behalten."}
"Main": {pl: "Główne", de: "Hauptkonto"}
"Make it the main one": {pl: "Ustaw jako główne", de: "Zum Hauptkonto machen"}
"Marketing and design": {pl: "Marketing i projektowanie", de: "Marketing und Design"}
"Members and groups": {pl: "Członkowie i grupy", de: "Mitglieder und Gruppen"}
"More options": {pl: "Więcej opcji", de: "Weitere Optionen"}
"My own account": {pl: "Moje własne konto", de: "Mein eigenes Konto"}
"Named secrets": {pl: "Nazwane sekrety", de: "Benannte Geheimnisse"}
"No agent gets a tool that is left out here.": {pl: "Pominiętego tu narzędzia nie dostanie żaden agent.", de: "Ein hier ausgelassenes Tool erhält kein Agent."}
"No published agent yet.": {pl: "Na razie żaden opublikowany agent.", de: "Noch kein veröffentlichter Agent."}
"No sign-in": {pl: "Bez logowania", de: "Ohne Anmeldung"}
"No tool matches": {pl: "Żadne narzędzie nie pasuje", de: "Kein Tool passt"}
"No tools are known": {pl: "Brak znanych narzędzi", de: "Keine Tools bekannt"}
"Nobody found.": {pl: "Nikogo nie znaleziono.", de: "Niemand gefunden."}
"Not allowed": {pl: "Niedozwolone", de: "Nicht erlaubt"}
"Not asked yet": {pl: "Jeszcze niepytany", de: "Noch nicht abgefragt"}
"Not listed now": {pl: "Obecnie niedostępne", de: "Derzeit nicht gelistet"}
"Nothing is connected yet. Choose a server below, or add your own by its address with Custom server.": {pl: "Nic nie jest jeszcze połączone. Wybierz serwer poniżej albo dodaj swój po adresie, przyciskiem „Własny serwer”.", de: "Noch ist nichts verbunden. Wählen Sie unten einen Server oder fügen Sie mit „Eigener Server“ einen über seine Adresse hinzu."}
"Notifications": {pl: "Powiadomienia", de: "Benachrichtigungen"}
"Observability": {pl: "Monitorowanie", de: "Monitoring"}
"One shared account": {pl: "Jedno wspólne konto", de: "Ein gemeinsames Konto"}
"Only those that read": {pl: "Tylko odczytujące", de: "Nur lesende"}
"Only those ticked": {pl: "Tylko zaznaczone", de: "Nur ausgewählte"}
"Only your calls use it. Others connect their own.": {pl: "Używają go tylko Twoje wywołania. Inni łączą własne.", de: "Nur Ihre Aufrufe nutzen es. Andere verbinden ihr eigenes."}
"Only your own calls use these. Of several accounts with one service, the main one keeps the plain prefix.": {pl: "Używają ich tylko Twoje wywołania. Z kilku kont w jednej usłudze zwykły prefiks zachowuje konto główne.", de: "Nur Ihre eigenen Aufrufe nutzen sie. Bei mehreren Konten eines Dienstes behält das Hauptkonto das einfache Präfix."}
"Other accounts": {pl: "Inne konta", de: "Weitere Konten"}
"Other fields": {pl: "Pozostałe pola", de: "Weitere Felder"}
"Other": {pl: "Inne", de: "Sonstiges"}
"Output schema": {pl: "Schemat wyjścia", de: "Ausgabeschema"}
"Overview": {pl: "Przegląd", de: "Übersicht"}
"Page %d of %d": {pl: "Strona %d z %d", de: "Seite %d von %d"}
"Pages of connected servers": {pl: "Strony połączonych serwerów", de: "Seiten der verbundenen Server"}
"Pages of the catalogue": {pl: "Strony katalogu", de: "Seiten des Katalogs"}
"Pages of tools": {pl: "Strony narzędzi", de: "Seiten der Tools"}
"Prefix": {pl: "Prefiks", de: "Präfix"}
"Previous page": {pl: "Poprzednia strona", de: "Vorige Seite"}
"Productivity": {pl: "Produktywność", de: "Produktivität"}
"Project management": {pl: "Zarządzanie projektami", de: "Projektmanagement"}
"Protocol": {pl: "Protokół", de: "Protokoll"}
"Raw messages": {pl: "Surowe komunikaty", de: "Rohe Nachrichten"}
"Reads": {pl: "Odczytuje", de: "Liest"}
"Recent calls": {pl: "Ostatnie wywołania", de: "Letzte Aufrufe"}
"Recommended": {pl: "Zalecane", de: "Empfohlen"}
"Remove the token": {pl: "Usuń token", de: "Token entfernen"}
"Response": {pl: "Odpowiedź", de: "Antwort"}
"Run": {pl: "Uruchom", de: "Ausführen"}
"Search servers": {pl: "Szukaj serwerów", de: "Server suchen"}
"Search tools": {pl: "Szukaj narzędzi", de: "Tools suchen"}
"Shared account": {pl: "Wspólne konto", de: "Gemeinsames Konto"}
"Shared, restricted": {pl: "Wspólne, ograniczone", de: "Gemeinsam, beschränkt"}
"Sharing": {pl: "Udostępnianie", de: "Freigabe"}
"Structured content": {pl: "Treść strukturalna", de: "Strukturierter Inhalt"}
"Switch off": {pl: "Wyłącz", de: "Ausschalten"}
"Switch on": {pl: "Włącz", de: "Einschalten"}
"Switched off": {pl: "Wyłączony", de: "Ausgeschaltet"}
"The catalogue has no such server": {pl: "W katalogu nie ma takiego serwera", de: "Kein solcher Server im Katalog"}
"The connection does not allow this tool.": {pl: "Połączenie nie zezwala na to narzędzie.", de: "Die Verbindung erlaubt dieses Tool nicht."}
"The connection is deleted.": {pl: "Połączenie usunięto.", de: "Die Verbindung wurde gelöscht."}
"The server answered with %d tools.": {en: ["The server answered with %d tool.", "The server answered with %d tools."], pl: ["Serwer podał %d narzędzie.", "Serwer podał %d narzędzia.", "Serwer podał %d narzędzi."], de: ["Der Server hat %d Tool gemeldet.", "Der Server hat %d Tools gemeldet."]}
"The server gives none.": {pl: "Serwer go nie podaje.", de: "Der Server liefert keine."}
"The server is not working.": {pl: "Serwer nie działa.", de: "Der Server funktioniert nicht."}
"The server is not working: %s": {pl: "Serwer nie działa: %s", de: "Der Server funktioniert nicht: %s"}
"The server's own words then reach the model.": {pl: "Słowa serwera trafią wtedy do modelu.", de: "Die Worte des Servers erreichen dann das Modell."}
"They appear here once the server has answered and listed some.": {pl: "Pojawią się tutaj, gdy serwer odpowie i je wymieni.", de: "Sie erscheinen hier, sobald der Server antwortet und welche nennt."}
"This connection is switched off, so agents do not get its tools.": {pl: "To połączenie jest wyłączone, więc agenci nie dostają jego narzędzi.", de: "Diese Verbindung ist ausgeschaltet, daher erhalten Agenten ihre Tools nicht."}
"This decides who may add the server to an agent or call it directly. Agents that already have it keep it.": {pl: "Określa, kto może dodać serwer do agenta lub wywołać go bezpośrednio. Agenci, którzy już go mają, zachowają go.", de: "Legt fest, wer den Server einem Agenten hinzufügen oder direkt aufrufen darf. Agenten, die ihn schon haben, behalten ihn."}
"This is the first %d of its %d bytes.": {pl: "To pierwsze %d z %d bajtów.", de: "Dies sind die ersten %d von %d Bytes."}
"This tool is not marked as read-only, so it may change something. Run it?": {pl: "To narzędzie nie jest oznaczone jako tylko do odczytu, więc może coś zmienić. Uruchomić?", de: "Dieses Tool ist nicht als nur lesend gekennzeichnet und kann etwas ändern. Ausführen?"}
"Tick all": {pl: "Zaznacz wszystkie", de: "Alle auswählen"}
"Tools": {pl: "Narzędzia", de: "Tools"}
"Try it": {pl: "Wypróbuj", de: "Ausprobieren"}
"Try part of a name or of a description.": {pl: "Spróbuj wpisać fragment nazwy lub opisu.", de: "Versuchen Sie einen Teil des Namens oder der Beschreibung."}
"Unfilled": {pl: "Niewypełniony", de: "Nicht ausgefüllt"}
"Untick all": {pl: "Odznacz wszystkie", de: "Keine auswählen"}
"What %s may do": {pl: "Uprawnienie: %s", de: "Was %s darf"}
"What the server may do": {pl: "Co serwer może robić", de: "Was der Server darf"}
"Who can use it?": {pl: "Kto może go używać?", de: "Wer darf ihn nutzen?"}
"Whoever builds agents may add it to theirs.": {pl: "Każdy, kto buduje agentów, może go do nich dodać.", de: "Wer Agenten baut, darf ihn hinzufügen."}
"Whose account does it use?": {pl: "Czyjego konta ma używać?", de: "Wessen Konto soll er nutzen?"}
"Working": {pl: "Działa", de: "Bereit"}
"You have no accounts of your own": {pl: "Nie masz własnych kont", de: "Sie haben keine eigenen Konten"}
"You may see this server, but not call it.": {pl: "Możesz widzieć ten serwer, ale nie możesz go wywoływać.", de: "Sie dürfen diesen Server sehen, aber nicht aufrufen."}
"Your accounts": {pl: "Twoje konta", de: "Ihre Konten"}
"Your own account": {pl: "Twoje własne konto", de: "Ihr eigenes Konto"}
"required": {pl: "wymagany", de: "erforderlich"}
"≈ %d tokens": {en: ["≈ %d token", "≈ %d tokens"], pl: ["≈ %d token", "≈ %d tokeny", "≈ %d tokenów"], de: ["≈ %d Token", "≈ %d Tokens"]}
