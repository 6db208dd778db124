"%.40q is not one of %v": {pl: "%.40q nie jest jedną z wartości %v", de: "%.40q ist keiner der Werte %v"}
"A way out": {pl: "Droga na zewnątrz", de: "Weg nach außen"}
"Access tokens": {pl: "Tokeny dostępu", de: "Zugriffstoken"}
"An admin has switched the guard off, so it holds no way out.": {pl: "Ochronę wyłączono decyzją administracji, więc nie wstrzymuje żadnej drogi na zewnątrz.", de: "Ein Admin hat den Wächter ausgeschaltet; er hält keinen Weg nach außen an."}
"Bank accounts (IBAN)": {pl: "Konta bankowe (IBAN)", de: "Bankkonten (IBAN)"}
"Block": {pl: "Zablokuj", de: "Blockieren"}
"Data guards": {pl: "Ochrona danych", de: "Datenwächter"}
"Drop the labels that were set here, those of single tools too?": {pl: "Usunąć ustawione tu oznaczenia, także te dla pojedynczych narzędzi?", de: "Die hier gesetzten Kennzeichnungen verwerfen, auch die einzelner Tools?"}
"E-mail addresses": {pl: "Adresy e-mail", de: "E-Mail-Adressen"}
"In arguments": {pl: "W argumentach", de: "In Argumenten"}
"In results": {pl: "W wynikach", de: "In Ergebnissen"}
"It goes into the audit log, with your name.": {pl: "Trafi do dziennika zmian wraz z Twoim imieniem i nazwiskiem.", de: "Das wird mit Ihrem Namen im Audit-Protokoll festgehalten."}
"Its arguments can reach outsiders.": {pl: "Jego argumenty mogą trafić do osób z zewnątrz.", de: "Die Argumente können Außenstehende erreichen."}
"Kind of data": {pl: "Rodzaj danych", de: "Art der Daten"}
"Labels by tool": {pl: "Oznaczenia narzędzi", de: "Kennzeichnungen je Tool"}
"Labels of %s": {pl: "Oznaczenia narzędzia %s", de: "Kennzeichnungen von %s"}
"Labels": {pl: "Oznaczenia", de: "Kennzeichnungen"}
"National id numbers": {pl: "Krajowe numery identyfikacyjne", de: "Nationale ID-Nummern"}
"Once a caller has read both private data and untrusted content, a way out waits for approval.": {pl: "Gdy wywołujący odczyta i dane prywatne, i niezaufaną treść, droga na zewnątrz czeka na zatwierdzenie.", de: "Hat ein Aufrufer private Daten und nicht vertrauenswürdige Inhalte gelesen, wartet ein Weg nach außen auf Genehmigung."}
"Payment cards": {pl: "Karty płatnicze", de: "Zahlungskarten"}
"Phone numbers": {pl: "Numery telefonów", de: "Telefonnummern"}
"Private data": {pl: "Dane prywatne", de: "Private Daten"}
"Private keys": {pl: "Klucze prywatne", de: "Private Schlüssel"}
"Redact": {pl: "Zamaskuj", de: "Schwärzen"}
"Restore the defaults": {pl: "Przywróć domyślne", de: "Standard wiederherstellen"}
"Returns what outsiders may have written.": {pl: "Zwraca to, co mogły napisać osoby z zewnątrz.", de: "Liefert, was Außenstehende geschrieben haben können."}
"Returns what outsiders must not see.": {pl: "Zwraca to, czego nie powinny widzieć osoby z zewnątrz.", de: "Liefert, was Außenstehende nicht sehen dürfen."}
"Save the filters": {pl: "Zapisz filtry", de: "Filter speichern"}
"Save the labels": {pl: "Zapisz oznaczenia", de: "Kennzeichnungen speichern"}
"Secrets and personal data": {pl: "Sekrety i dane osobowe", de: "Geheimnisse und personenbezogene Daten"}
"Set for this tool": {pl: "Ustawione dla tego narzędzia", de: "Für dieses Tool gesetzt"}
"Switch the guard off": {pl: "Wyłącz ochronę", de: "Wächter ausschalten"}
"Switch the guard on": {pl: "Włącz ochronę", de: "Wächter einschalten"}
"Text planted in what this agent reads could then make a model send private data out, and nobody would be asked.": {pl: "Tekst podrzucony w tym, co czyta ten agent, mógłby wtedy skłonić model do wysłania danych prywatnych bez pytania kogokolwiek.", de: "Text, der diesem Agenten untergeschoben wird, könnte ein Modell dann private Daten senden lassen, ohne dass jemand gefragt wird."}
"The caller has read private data and untrusted content, and this tool is a way out. Check that the arguments give nothing away.": {pl: "Wywołujący odczytał dane prywatne i niezaufaną treść, a to narzędzie jest drogą na zewnątrz. Sprawdź, czy argumenty niczego nie ujawniają.", de: "Der Aufrufer hat private Daten und nicht vertrauenswürdige Inhalte gelesen, und dieses Tool ist ein Weg nach außen. Prüfen Sie, dass die Argumente nichts preisgeben."}
"The connection's own credentials are always removed from what the server says. Anything else can be replaced by a marker, or stop the call.": {pl: "Własne poświadczenia połączenia są zawsze usuwane z odpowiedzi serwera. Resztę można zastąpić znacznikiem albo zatrzymać wywołanie.", de: "Die Zugangsdaten der Verbindung werden immer aus den Antworten des Servers entfernt. Alles andere kann durch eine Markierung ersetzt werden oder den Aufruf stoppen."}
"These are the catalogue's labels, which a model chose. Check them against how you use the service.": {pl: "To oznaczenia z katalogu, wybrane przez model. Sprawdź, czy pasują do tego, jak korzystasz z usługi.", de: "Diese Kennzeichnungen stammen aus dem Katalog und wurden von einem Modell gewählt. Prüfen Sie, ob sie zu Ihrer Nutzung des Dienstes passen."}
"This agent has all three.": {pl: "Ten agent ma wszystkie trzy.", de: "Dieser Agent hat alle drei."}
"Tools that change": {pl: "Narzędzia zmieniające", de: "Ändernde Tools"}
"Tools that read": {pl: "Narzędzia odczytujące", de: "Lesende Tools"}
"Untrusted content": {pl: "Niezaufana treść", de: "Nicht vertrauenswürdige Inhalte"}
"Use the connection's labels instead": {pl: "Użyj zamiast nich oznaczeń połączenia", de: "Stattdessen die Kennzeichnungen der Verbindung verwenden"}
"it holds %s, which this connection does not pass on": {pl: "zawiera: %s, czego to połączenie nie przekazuje", de: "es enthält %s, was diese Verbindung nicht weitergibt"}
"only an owner or an admin can switch this guard": {pl: "tę ochronę może przełączyć tylko właściciel lub administrator", de: "nur Eigentümer und Admins können diesen Wächter schalten"}
"the reason must be one line of up to %d bytes": {pl: "powód musi być jednym wierszem o długości do %d bajtów", de: "der Grund muss eine Zeile mit höchstens %d Bytes sein"}
"the tool %.80q is labelled twice": {pl: "narzędzie %.80q jest oznaczone dwa razy", de: "das Tool %.80q ist doppelt gekennzeichnet"}
