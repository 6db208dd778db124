"%d bytes": {en: ["%d byte", "%d bytes"], pl: ["%d bajt", "%d bajty", "%d bajtów"], de: ["%d Byte", "%d Bytes"]}
"1 hour": {pl: "1 godzina", de: "1 Stunde"}
"24 hours": {pl: "24 godziny", de: "24 Stunden"}
"30 days": {pl: "30 dni", de: "30 Tage"}
"6 hours": {pl: "6 godzin", de: "6 Stunden"}
"7 days": {pl: "7 dni", de: "7 Tage"}
"95th percentile": {pl: "95. percentyl", de: "95. Perzentil"}
"Add an agent to Claude Code, Cursor or another MCP client, and its tool calls appear here.": {pl: "Dodaj agenta do Claude Code, Cursora lub innego klienta MCP, a jego wywołania narzędzi pojawią się tutaj.", de: "Fügen Sie einen Agenten zu Claude Code, Cursor oder einem anderen MCP-Client hinzu; seine Tool-Aufrufe erscheinen dann hier."}
"All agents": {pl: "Wszyscy agenci", de: "Alle Agenten"}
"All outcomes": {pl: "Wszystkie wyniki", de: "Alle Ergebnisse"}
"All people": {pl: "Wszystkie osoby", de: "Alle Personen"}
"Any error": {pl: "Dowolny błąd", de: "Beliebiger Fehler"}
"Asked for input": {pl: "Prośba o dane", de: "Rückfrage"}
"Back to now": {pl: "Wróć do bieżących", de: "Zurück zu jetzt"}
"Became a task": {pl: "Przyjęte jako zadanie", de: "Als Aufgabe übernommen"}
"Call": {pl: "Wywołanie", de: "Aufruf"}
"Calls": {pl: "Wywołania", de: "Aufrufe"}
"Calls and errors over time": {pl: "Wywołania i błędy w czasie", de: "Aufrufe und Fehler im Zeitverlauf"}
"Calls to this server's tools appear here.": {pl: "Tutaj pojawią się wywołania narzędzi tego serwera.", de: "Hier erscheinen die Aufrufe der Tools dieses Servers."}
"Calls to this tool": {pl: "Wywołania tego narzędzia", de: "Aufrufe dieses Tools"}
"Calls: %d, errors: %d, median: %s, 95th percentile: %s": {pl: "Wywołania: %d, błędy: %d, mediana: %s, 95. percentyl: %s", de: "Aufrufe: %d, Fehler: %d, Median: %s, 95. Perzentil: %s"}
"Cancelled": {pl: "Anulowano", de: "Abgebrochen"}
"Clear filters": {pl: "Wyczyść filtry", de: "Filter zurücksetzen"}
"Client": {pl: "Klient", de: "Client"}
"Duration": {pl: "Czas trwania", de: "Dauer"}
"Earlier": {pl: "Wcześniej", de: "Früher"}
"Errors": {pl: "Błędy", de: "Fehler"}
"Hash of arguments": {pl: "Skrót argumentów", de: "Hash der Argumente"}
"Identifiers": {pl: "Identyfikatory", de: "Kennungen"}
"Jackfield did not let the call through, so it did not run.": {pl: "Jackfield nie przepuścił wywołania, więc nie zostało wykonane.", de: "Jackfield hat den Aufruf nicht durchgelassen; er wurde nicht ausgeführt."}
"Key": {pl: "Klucz", de: "Schlüssel"}
"Latency over time": {pl: "Opóźnienie w czasie", de: "Latenz im Zeitverlauf"}
"Later": {pl: "Później", de: "Später"}
"Live": {pl: "Na żywo", de: "Live"}
"Median": {pl: "Mediana", de: "Median"}
"Median latency": {pl: "Mediana opóźnienia", de: "Latenz (Median)"}
"Names must match exactly. Try a longer period, or fewer filters.": {pl: "Nazwy muszą pasować dokładnie. Wybierz dłuższy okres lub mniej filtrów.", de: "Namen müssen genau übereinstimmen. Wählen Sie einen längeren Zeitraum oder weniger Filter."}
"No answer": {pl: "Brak odpowiedzi", de: "Keine Antwort"}
"No calls in this period": {pl: "Brak wywołań w tym okresie", de: "Keine Aufrufe in diesem Zeitraum"}
"No calls match": {pl: "Brak pasujących wywołań", de: "Keine passenden Aufrufe"}
"No calls yet": {pl: "Nie ma jeszcze wywołań", de: "Noch keine Aufrufe"}
"No server": {pl: "Bez serwera", de: "Kein Server"}
"No tool": {pl: "Bez narzędzia", de: "Kein Tool"}
"Outcome": {pl: "Wynik", de: "Ergebnis"}
"Period": {pl: "Okres", de: "Zeitraum"}
"Refused": {pl: "Odmowa", de: "Abgelehnt"}
"Running": {pl: "W toku", de: "Läuft"}
"See them in Activity": {pl: "Zobacz w sekcji Aktywność", de: "Unter Aktivität ansehen"}
"Server": {pl: "Serwer", de: "Server"}
"Server error": {pl: "Błąd serwera", de: "Serverfehler"}
"Server name": {pl: "Nazwa serwera", de: "Servername"}
"Show the charts as a table": {pl: "Pokaż wykresy jako tabelę", de: "Diagramme als Tabelle anzeigen"}
"The call": {pl: "Wywołanie", de: "Der Aufruf"}
"The call has not ended yet.": {pl: "Wywołanie jeszcze się nie zakończyło.", de: "Der Aufruf ist noch nicht beendet."}
"The caller": {pl: "Źródło wywołania", de: "Die aufrufende Seite"}
"The caller gave up. The call may have run.": {pl: "Klient zrezygnował. Wywołanie mogło zostać wykonane.", de: "Der Client hat abgebrochen. Der Aufruf kann ausgeführt worden sein."}
"The connection broke or Jackfield stopped. The call may have run.": {pl: "Połączenie zostało zerwane lub Jackfield się zatrzymał. Wywołanie mogło zostać wykonane.", de: "Die Verbindung ist abgerissen oder Jackfield wurde beendet. Der Aufruf kann ausgeführt worden sein."}
"The server answered with an error, or the call could not go on.": {pl: "Serwer odpowiedział błędem lub wywołania nie dało się kontynuować.", de: "Der Server hat mit einem Fehler geantwortet, oder der Aufruf ließ sich nicht fortsetzen."}
"The server asked for input. The caller's answer is a call of its own.": {pl: "Serwer poprosił o dane. Odpowiedź klienta jest osobnym wywołaniem.", de: "Der Server hat eine Rückfrage gestellt. Die Antwort darauf ist ein eigener Aufruf."}
"The server could not be reached, so the call did not run.": {pl: "Serwer był nieosiągalny, więc wywołanie nie zostało wykonane.", de: "Der Server war nicht erreichbar; der Aufruf wurde nicht ausgeführt."}
"The server did not answer in time. The call may have run.": {pl: "Serwer nie odpowiedział na czas. Wywołanie mogło zostać wykonane.", de: "Der Server hat nicht rechtzeitig geantwortet. Der Aufruf kann ausgeführt worden sein."}
"The server took the call on as a task.": {pl: "Serwer przyjął wywołanie jako zadanie.", de: "Der Server hat den Aufruf als Aufgabe übernommen."}
"The tool ran and reported an error.": {pl: "Narzędzie zostało uruchomione i zgłosiło błąd.", de: "Das Tool wurde ausgeführt und hat einen Fehler gemeldet."}
"The tool ran and returned a result.": {pl: "Narzędzie zostało uruchomione i zwróciło wynik.", de: "Das Tool wurde ausgeführt und hat ein Ergebnis geliefert."}
"Time": {pl: "Czas", de: "Zeit"}
"Timed out": {pl: "Przekroczony czas", de: "Zeit abgelaufen"}
"Tool error": {pl: "Błąd narzędzia", de: "Tool-Fehler"}
"Tool name": {pl: "Nazwa narzędzia", de: "Tool-Name"}
"Unreachable": {pl: "Nieosiągalny", de: "Nicht erreichbar"}
"now": {pl: "teraz", de: "jetzt"}
