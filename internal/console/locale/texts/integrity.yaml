"%d checked": {pl: "sprawdzono: %d", de: "%d geprüft"}
"%d days": {en: ["%d day", "%d days"], pl: ["%d dzień", "%d dni", "%d dni"], de: ["%d Tag", "%d Tage"]}
"%s, link %d": {pl: "%s, ogniwo %d", de: "%s, Glied %d"}
"Arguments and results too": {pl: "Także argumenty i wyniki", de: "Auch Argumente und Ergebnisse"}
"CSV, for spreadsheets": {pl: "CSV, do arkuszy kalkulacyjnych", de: "CSV, für Tabellenkalkulationen"}
"Calls and changes form a keyed chain. Verifying finds any that were edited, removed or added in the database.": {pl: "Wywołania i zmiany tworzą łańcuch zabezpieczony kluczem. Weryfikacja wykrywa te, które zmieniono, usunięto lub dodano w bazie danych.", de: "Aufrufe und Änderungen bilden eine mit einem Schlüssel gesicherte Kette. Die Prüfung findet alle, die in der Datenbank geändert, entfernt oder hinzugefügt wurden."}
"Calls with the same arguments have the same hash.": {pl: "Wywołania z tymi samymi argumentami mają ten sam skrót.", de: "Aufrufe mit denselben Argumenten haben denselben Hash."}
"Content": {pl: "Treść", de: "Inhalt"}
"Earlier checkpoint": {pl: "Wcześniejszy punkt kontrolny", de: "Früherer Prüfpunkt"}
"Edited or moved": {pl: "Zmieniono lub przeniesiono", de: "Geändert oder verschoben"}
"End cut off": {pl: "Odcięto koniec", de: "Ende abgeschnitten"}
"Every tool call, as it happens.": {pl: "Każde wywołanie narzędzia, na bieżąco.", de: "Jeder Tool-Aufruf, sobald er geschieht."}
"Export": {pl: "Eksportuj", de: "Exportieren"}
"Findings: %d": {pl: "Nieprawidłowości: %d", de: "Befunde: %d"}
"How long": {pl: "Jak długo", de: "Wie lange"}
"How much": {pl: "Ile", de: "Wie viel"}
"It still holds everything up to the checkpoint.": {pl: "Nadal zawiera wszystko aż do punktu kontrolnego.", de: "Er enthält weiterhin alles bis zum Prüfpunkt."}
"Keep it outside Jackfield, for the next time.": {pl: "Zachowaj go poza Jackfieldem na następny raz.", de: "Bewahren Sie ihn für das nächste Mal außerhalb von Jackfield auf."}
"Link changed": {pl: "Zmieniono ogniwo", de: "Glied geändert"}
"Links missing": {pl: "Brak ogniw", de: "Glieder fehlen"}
"Members with the permission content:read. Each reading is recorded.": {pl: "Osoby z uprawnieniem content:read. Każdy odczyt jest rejestrowany.", de: "Mitglieder mit der Berechtigung content:read. Jedes Lesen wird festgehalten."}
"New checkpoint": {pl: "Nowy punkt kontrolny", de: "Neuer Prüfpunkt"}
"Not in the chain": {pl: "Poza łańcuchem", de: "Nicht in der Kette"}
"Only the beginning": {pl: "Tylko początek", de: "Nur der Anfang"}
"Only the facts": {pl: "Tylko metadane", de: "Nur die Eckdaten"}
"Only you. Each reading is recorded.": {pl: "Tylko ty. Każdy odczyt jest rejestrowany.", de: "Nur Sie. Jedes Lesen wird festgehalten."}
"Optional. Only a checkpoint shows that the newest records were cut off.": {pl: "Opcjonalnie. Tylko punkt kontrolny pokaże, że odcięto najnowsze wpisy.", de: "Optional. Nur ein Prüfpunkt zeigt, dass die neuesten Einträge abgeschnitten wurden."}
"Read calls' arguments and results": {pl: "Odczyt argumentów i wyników wywołań", de: "Argumente und Ergebnisse von Aufrufen lesen"}
"Reading every record…": {pl: "Trwa odczyt wszystkich wpisów…", de: "Alle Einträge werden gelesen…"}
"Recording": {pl: "Rejestrowanie", de: "Aufzeichnung"}
"Sealed, and as the data guards left them.": {pl: "Zaszyfrowane, w postaci po przejściu przez ochronę danych.", de: "Verschlüsselt und so, wie der Datenschutzfilter sie hinterlassen hat."}
"Show the content": {pl: "Pokaż treść", de: "Inhalt anzeigen"}
"The arguments and the result are kept sealed. Opening them is recorded in the audit log.": {pl: "Argumenty i wynik są przechowywane w postaci zaszyfrowanej. Ich otwarcie trafia do dziennika audytu.", de: "Argumente und Ergebnis werden verschlüsselt aufbewahrt. Das Öffnen wird im Audit-Log festgehalten."}
"The arguments and the result are kept sealed. Reading them takes the permission content:read or, for a personal account, its owner.": {pl: "Argumenty i wynik są przechowywane w postaci zaszyfrowanej. Odczyt wymaga uprawnienia content:read, a treść z konta osobistego widzi tylko osoba, do której ono należy.", de: "Argumente und Ergebnis werden verschlüsselt aufbewahrt. Zum Lesen ist die Berechtigung content:read nötig; bei einem persönlichen Konto kann es nur die Person, der es gehört."}
"The audit trail has been tampered with.": {pl: "Ślad audytowy został naruszony.", de: "Der Audit-Trail wurde manipuliert."}
"The audit trail is intact.": {pl: "Ślad audytowy jest nienaruszony.", de: "Der Audit-Trail ist unversehrt."}
"The caller got no result from the server.": {pl: "Serwer nie przekazał wyniku wywołania.", de: "Der Aufruf hat vom Server kein Ergebnis erhalten."}
"The checkpoint is older than what is kept, so it proves nothing about the end.": {pl: "Punkt kontrolny jest starszy niż przechowywane wpisy, więc nie mówi nic o końcu łańcucha.", de: "Der Prüfpunkt ist älter als die aufbewahrten Einträge und sagt daher nichts über das Ende aus."}
"The first %d KiB of the arguments, and of the result": {pl: "Pierwsze %d KiB argumentów i tyle samo wyniku", de: "Die ersten %d KiB der Argumente und des Ergebnisses"}
"Verify now": {pl: "Zweryfikuj teraz", de: "Jetzt prüfen"}
"Verify the audit trail": {pl: "Zweryfikuj ślad audytowy", de: "Audit-Trail prüfen"}
"Verify": {pl: "Zweryfikuj", de: "Prüfen"}
"What is recorded of each call": {pl: "Co jest rejestrowane z każdego wywołania", de: "Was von jedem Aufruf aufgezeichnet wird"}
"Who called which tool, when, and how it ended.": {pl: "Osoba, narzędzie, czas i sposób zakończenia.", de: "Wer wann welches Tool aufgerufen hat und wie es ausging."}
"Who can read it": {pl: "Kto może czytać treść", de: "Wer den Inhalt lesen kann"}
"Without limit": {pl: "Bez ograniczeń", de: "Unbegrenzt"}
"Your tool calls, as they happen.": {pl: "Twoje wywołania narzędzi, na bieżąco.", de: "Ihre Tool-Aufrufe, sobald sie geschehen."}
"kept since": {pl: "przechowywane od", de: "aufbewahrt seit"}
