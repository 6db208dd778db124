"This app cannot sign in": {pl: "Ta aplikacja nie może się zalogować", de: "Diese App kann sich nicht anmelden"}
"This app asks to use Jackfield as you.": {pl: "Ta aplikacja chce używać Jackfield w Twoim imieniu.", de: "Diese App möchte Jackfield in Ihrem Namen verwenden."}
"Published by": {pl: "Wydawca", de: "Herausgeber"}
"Not verified": {pl: "Niezweryfikowany", de: "Nicht bestätigt"}
"Returns to": {pl: "Adres powrotu", de: "Zurück zu"}
"Will use": {pl: "Będzie używać", de: "Verwendet"}
"The agent “%s”": {pl: "Agent „%s”", de: "Agent „%s“"}
"The server “%s”": {pl: "Serwer „%s”", de: "Server „%s“"}
"The management API": {pl: "API zarządzania", de: "Verwaltungs-API"}
"Jackfield's own tools": {pl: "Własne narzędzia Jackfield", de: "Jackfields eigene Tools"}
"Signed in as": {pl: "Konto", de: "Angemeldet als"}
"You cannot use this in %s.": {pl: "Nie możesz tego używać w organizacji %s.", de: "In %s können Sie das nicht verwenden."}
"Read and write": {pl: "Odczyt i zapis", de: "Lesen und schreiben"}
"It can make the changes that you can, but cannot approve calls.":
  pl: "Może wprowadzać te same zmiany co Ty, ale nie może zatwierdzać wywołań."
  de: "Sie kann dieselben Änderungen vornehmen wie Sie, aber keine Aufrufe freigeben."
"Read only": {pl: "Tylko odczyt", de: "Nur lesen"}
"It can look things up, and use only tools that are marked read-only.":
  pl: "Może przeglądać dane i używać wyłącznie narzędzi oznaczonych jako tylko do odczytu."
  de: "Sie kann Daten abrufen und nur Tools verwenden, die als nur lesend markiert sind."
"Any program on this computer can claim this name. Allow it only if you have just asked it to sign in.":
  pl: "Każdy program na tym komputerze może podać tę nazwę. Zezwól tylko wtedy, gdy to logowanie zostało przed chwilą rozpoczęte przez Ciebie."
  de: "Jedes Programm auf diesem Computer kann diesen Namen angeben. Erlauben Sie den Zugriff nur, wenn Sie die Anmeldung gerade selbst gestartet haben."
"Allow it only if you have just asked it to sign in, and you trust %s.":
  pl: "Zezwól tylko wtedy, gdy to logowanie zostało przed chwilą rozpoczęte przez Ciebie i ufasz witrynie %s."
  de: "Erlauben Sie den Zugriff nur, wenn Sie die Anmeldung gerade selbst gestartet haben und %s vertrauen."
"Back to %s": {pl: "Wróć do %s", de: "Zurück zu %s"}
"Connected apps": {pl: "Połączone aplikacje", de: "Verbundene Apps"}
"Hosts and command lines that have signed in. Disconnecting one ends its access at once.":
  pl: "Zalogowane hosty i wiersze poleceń. Odłączenie natychmiast odbiera dostęp."
  de: "Angemeldete Hosts und Kommandozeilen. Das Trennen beendet den Zugriff sofort."
"No app has signed in": {pl: "Żadna aplikacja się nie zalogowała", de: "Noch keine App angemeldet"}
"Give a host an endpoint's address with no key, and it will ask you to sign in.":
  pl: "Podaj hostowi adres punktu końcowego bez klucza, a poprosi Cię o zalogowanie."
  de: "Geben Sie einem Host die Adresse eines Endpunkts ohne Schlüssel, dann fordert er Sie zur Anmeldung auf."
"App": {pl: "Aplikacja", de: "App"}
"Endpoint": {pl: "Punkt końcowy", de: "Endpunkt"}
"Disconnect": {pl: "Odłącz", de: "Trennen"}
"Disconnect %s? It will have to sign in again.":
  pl: "Odłączyć aplikację %s? Będzie musiała zalogować się ponownie."
  de: "%s trennen? Die App muss sich danach neu anmelden."
"The app is disconnected.": {pl: "Aplikacja została odłączona.", de: "Die App wurde getrennt."}
