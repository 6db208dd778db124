"Act as me": {pl: "Działaj w moim imieniu", de: "In meinem Namen handeln"}
"Add this to %s:": {pl: "Dodaj to do pliku %s:", de: "Fügen Sie dies in %s ein:"}
"An agent is one MCP server to a client, with the tools of all the servers that it binds.": {pl: "Dla klienta agent jest jednym serwerem MCP z narzędziami wszystkich swoich serwerów.", de: "Für einen Client ist ein Agent ein einziger MCP-Server mit den Tools aller Server, die er einbindet."}
"Authentication": {pl: "Uwierzytelnianie", de: "Authentifizierung"}
"Clients can use this agent once it is published.": {pl: "Klienci mogą używać tego agenta po jego opublikowaniu.", de: "Clients können diesen Agenten nutzen, sobald er veröffentlicht ist."}
"Connectors are reached from Anthropic's servers, so the address must be public. On a private network, use a key.": {pl: "Z konektorami łączą się serwery Anthropic, więc adres musi być publiczny. W sieci prywatnej użyj klucza.", de: "Konnektoren werden von Anthropics Servern aus angesprochen; die Adresse muss daher öffentlich sein. Verwenden Sie in einem privaten Netz einen Schlüssel."}
"For scripts and machines without a browser. The key can use only this agent.": {pl: "Dla skryptów i maszyn bez przeglądarki. Klucz daje dostęp tylko do tego agenta.", de: "Für Skripte und Rechner ohne Browser. Der Schlüssel gilt nur für diesen Agenten."}
"Lets the key's calls use your personal accounts.": {pl: "Wywołania z tym kluczem mogą używać twoich kont osobistych.", de: "Aufrufe mit dem Schlüssel dürfen Ihre persönlichen Konten nutzen."}
"Make a key and fill it in": {pl: "Utwórz klucz i wstaw go", de: "Schlüssel erstellen und einsetzen"}
"No published agent": {pl: "Brak opublikowanego agenta", de: "Kein veröffentlichter Agent"}
"Publish an agent, or ask an admin to share one with you.": {pl: "Opublikuj agenta lub poproś administratora o udostępnienie.", de: "Veröffentlichen Sie einen Agenten oder bitten Sie einen Admin, einen für Sie freizugeben."}
"Run this in a terminal:": {pl: "Uruchom w terminalu:", de: "Führen Sie dies in einem Terminal aus:"}
"Run “%s” from the command palette, and add this:": {pl: "Wybierz „%s” z palety poleceń i dodaj to:", de: "Wählen Sie „%s“ in der Befehlspalette und fügen Sie dies ein:"}
"Set up a client": {pl: "Skonfiguruj klienta", de: "Client einrichten"}
"Settings → Developer → Edit Config opens the file. The jackfield program must be on that computer; give its full path if Claude Desktop does not find it.": {pl: "Plik otworzysz przez Settings → Developer → Edit Config. Program jackfield musi być na tym komputerze; jeśli Claude Desktop go nie znajdzie, podaj pełną ścieżkę.", de: "Settings → Developer → Edit Config öffnet die Datei. Das Programm jackfield muss auf diesem Rechner liegen; geben Sie den vollständigen Pfad an, falls Claude Desktop es nicht findet."}
"The client opens a browser, and you approve it. There is no key to keep.": {pl: "Klient otwiera przeglądarkę, a ty go zatwierdzasz. Nie trzeba przechowywać klucza.", de: "Der Client öffnet einen Browser, und Sie bestätigen ihn. Sie müssen keinen Schlüssel aufbewahren."}
"The key “%s” is filled in below. It is shown only now.": {pl: "Klucz „%s” jest wstawiony poniżej. Widać go tylko teraz.", de: "Der Schlüssel „%s“ ist unten eingesetzt. Er wird nur jetzt angezeigt."}
"Then sign in:": {pl: "Następnie zaloguj się:", de: "Melden Sie sich dann an:"}
"Then type this in %s, to sign in:": {pl: "Następnie wpisz to w %s, aby się zalogować:", de: "Geben Sie dann zum Anmelden dies in %s ein:"}
"Under Connectors in %s, add a custom connector with this address:": {pl: "W %s, w sekcji Connectors, dodaj własny konektor o tym adresie:", de: "Fügen Sie in %s unter Connectors einen eigenen Konnektor mit dieser Adresse hinzu:"}
"With a key": {pl: "Z kluczem", de: "Mit Schlüssel"}
"Your role cannot make keys. Ask an admin for one.": {pl: "Twoja rola nie pozwala tworzyć kluczy. Poproś o klucz administratora.", de: "Ihre Rolle darf keine Schlüssel erstellen. Bitten Sie einen Admin darum."}
