"A name, or * for all": {pl: "Nazwa albo * dla wszystkich", de: "Ein Name oder * für alle"}
"A rule has this call wait for approval.": {pl: "Reguła wymaga zatwierdzenia tego wywołania.", de: "Eine Regel verlangt für diesen Aufruf eine Genehmigung."}
"Action": {pl: "Działanie", de: "Aktion"}
"Acts as": {pl: "Działa jako", de: "Handelt als"}
"Allow: %d": {pl: "Zezwolenie: %d", de: "Erlauben: %d"}
"Anyone with the right": {pl: "Każdy z uprawnieniem", de: "Alle mit dem Recht dazu"}
"Approval": {pl: "Zatwierdzanie", de: "Genehmigung"}
"Approvals": {pl: "Zatwierdzenia", de: "Genehmigungen"}
"Approve": {pl: "Zatwierdź", de: "Genehmigen"}
"Approved": {pl: "Zatwierdzone", de: "Genehmigt"}
"Approved.": {pl: "Zatwierdzono.", de: "Genehmigt."}
"Ask first": {pl: "Najpierw zapytaj", de: "Erst nachfragen"}
"Ask: %d": {pl: "Pytanie: %d", de: "Nachfragen: %d"}
"Asked by": {pl: "Prosi", de: "Angefragt von"}
"Calls that change": {pl: "Zmiany", de: "Änderungen"}
"Calls that read": {pl: "Odczyty", de: "Lesezugriffe"}
"Calls that wait for a person. What is approved runs once, exactly as shown.": {pl: "Wywołania, które czekają na człowieka. Zatwierdzone wykona się raz, dokładnie tak, jak je widać.", de: "Aufrufe, die auf eine Person warten. Was genehmigt ist, läuft einmal, genau wie angezeigt."}
"Condition": {pl: "Warunek", de: "Bedingung"}
"Decided by": {pl: "Decyzja", de: "Entschieden von"}
"Default: the host asks its user": {pl: "Domyślnie: pyta klient", de: "Standard: Der Client fragt nach"}
"Denied": {pl: "Odrzucone", de: "Abgelehnt"}
"Denied.": {pl: "Odrzucono.", de: "Abgelehnt."}
"Deny": {pl: "Odrzuć", de: "Ablehnen"}
"Deny: %d": {pl: "Odmowa: %d", de: "Ablehnen: %d"}
"Dry run: only note what it would do": {pl: "Próba: tylko odnotuj, co by zrobiła", de: "Probelauf: nur vermerken, was sie täte"}
"For every agent that has this server. An agent can be stricter, never looser.": {pl: "Dla każdego agenta z tym serwerem. Agent może być surowszy, nigdy łagodniejszy.", de: "Für jeden Agenten mit diesem Server. Ein Agent kann strenger sein, nie lockerer."}
"Group that approves": {pl: "Grupa zatwierdzająca", de: "Genehmigende Gruppe"}
"Have calls wait for approval on a server's Approval page, or in an agent's builder.": {pl: "Zatwierdzanie włączysz na stronie serwera albo podczas budowy agenta.", de: "Genehmigungen stellen Sie auf der Seite eines Servers oder im Aufbau eines Agenten ein."}
"Held call": {pl: "Wstrzymane wywołanie", de: "Angehaltener Aufruf"}
"Held": {pl: "Wstrzymane", de: "Angehalten"}
"History": {pl: "Historia", de: "Verlauf"}
"If you deny it, tell the model why": {pl: "Przy odmowie napisz modelowi, dlaczego", de: "Bei Ablehnung: Grund für das Modell"}
"It needed a person's approval, and was not sent. Once approved and repeated, it is a call of its own.": {pl: "Wymagało zgody człowieka i nie zostało wysłane. Po zatwierdzeniu i powtórzeniu jest osobnym wywołaniem.", de: "Er brauchte eine Genehmigung und wurde nicht gesendet. Genehmigt und wiederholt ist er ein eigener Aufruf."}
"It ran, and a data guard kept its result from the caller.": {pl: "Zostało wykonane, ale ochrona danych zatrzymała wynik.", de: "Er lief, doch ein Datenschutzfilter hat das Ergebnis zurückgehalten."}
"It runs now if its host is still waiting. If not, ask the model to try again.": {pl: "Wykona się teraz, jeśli klient nadal czeka. Jeśli nie, poproś model o ponowienie.", de: "Er läuft jetzt, falls der Client noch wartet. Bitten Sie sonst das Modell, es erneut zu versuchen."}
"Move up": {pl: "W górę", de: "Nach oben"}
"New rule": {pl: "Nowa reguła", de: "Neue Regel"}
"No call has been held": {pl: "Żadne wywołanie nie zostało wstrzymane", de: "Kein Aufruf wurde angehalten"}
"Not the caller": {pl: "Nie osoba wywołująca", de: "Nicht die aufrufende Person"}
"Nothing is waiting": {pl: "Nic nie czeka", de: "Nichts wartet"}
"Open its approval": {pl: "Otwórz zatwierdzenie", de: "Genehmigung öffnen"}
"Optional, in CEL: arguments, groups, tool, agent, caller.email, caller.role.": {pl: "Opcjonalny, w języku CEL: arguments, groups, tool, agent, caller.email, caller.role.", de: "Optional, in CEL: arguments, groups, tool, agent, caller.email, caller.role."}
"Outcome unknown": {pl: "Wynik nieznany", de: "Ausgang unbekannt"}
"Ran": {pl: "Wykonane", de: "Ausgeführt"}
"Rule %d": {pl: "Reguła %d", de: "Regel %d"}
"Rules for single tools (%d)": {pl: "Reguły dla pojedynczych narzędzi (%d)", de: "Regeln für einzelne Tools (%d)"}
"Rules": {pl: "Reguły", de: "Regeln"}
"Run at once": {pl: "Wykonaj od razu", de: "Sofort ausführen"}
"Save the rules": {pl: "Zapisz reguły", de: "Regeln speichern"}
"Saved in the draft. It holds once the agent is published.": {pl: "Zapisano w wersji roboczej. Zacznie obowiązywać po opublikowaniu agenta.", de: "Im Entwurf gespeichert. Es gilt, sobald der Agent veröffentlicht ist."}
"Sent": {pl: "Wysłane", de: "Gesendet"}
"Someone other than the caller": {pl: "Ktoś inny niż osoba wywołująca", de: "Jemand anderes als die aufrufende Person"}
"The agent has calls like this one wait for approval.": {pl: "Agent wymaga zatwierdzania takich wywołań.", de: "Der Agent verlangt für solche Aufrufe eine Genehmigung."}
"The connection has calls like this one wait for approval.": {pl: "Połączenie wymaga zatwierdzania takich wywołań.", de: "Die Verbindung verlangt für solche Aufrufe eine Genehmigung."}
"The connection itself asks before changes.": {pl: "Samo połączenie pyta przed zmianami.", de: "Die Verbindung selbst fragt vor Änderungen nach."}
"The connection itself asks before every call.": {pl: "Samo połączenie pyta przed każdym wywołaniem.", de: "Die Verbindung selbst fragt vor jedem Aufruf nach."}
"The first rule that applies to a call decides it. A condition that fails denies.": {pl: "O wywołaniu decyduje pierwsza pasująca reguła. Błąd w warunku oznacza odmowę.", de: "Die erste zutreffende Regel entscheidet. Eine fehlschlagende Bedingung lehnt ab."}
"There are none.": {pl: "Nie ma żadnych.", de: "Es gibt keine."}
"This call needs approval. Run it again once it has that.": {pl: "To wywołanie wymaga zatwierdzenia. Gdy je otrzyma, uruchom je ponownie.", de: "Dieser Aufruf braucht eine Genehmigung. Führen Sie ihn danach erneut aus."}
"This is set by approval in the operator's file.": {pl: "Ustawia to klucz approval w pliku operatora.", de: "Das legt approval in der Betreiberdatei fest."}
"Waiting": {pl: "Oczekujące", de: "Wartend"}
"What dry runs would have done": {pl: "Co zrobiłyby reguły próbne", de: "Was Probeläufe getan hätten"}
"Who may approve": {pl: "Kto może zatwierdzić", de: "Wer genehmigen darf"}
"Withheld": {pl: "Wynik zatrzymany", de: "Zurückgehalten"}
