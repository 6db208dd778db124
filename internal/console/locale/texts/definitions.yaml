"%d changed definitions wait for review. No model gets them meanwhile.": {en: ["%d changed definition waits for review. No model gets it meanwhile.", "%d changed definitions wait for review. No model gets them meanwhile."], pl: ["%d zmieniona definicja czeka na przegląd. Do tego czasu nie dostanie jej żaden model.", "%d zmienione definicje czekają na przegląd. Do tego czasu nie dostanie ich żaden model.", "%d zmienionych definicji czeka na przegląd. Do tego czasu nie dostanie ich żaden model."], de: ["%d geänderte Definition wartet auf Prüfung. Bis dahin erhält sie kein Modell.", "%d geänderte Definitionen warten auf Prüfung. Bis dahin erhält sie kein Modell."]}
"%d changes accepted.": {en: ["%d change accepted.", "%d changes accepted."], pl: ["Zaakceptowano %d zmianę.", "Zaakceptowano %d zmiany.", "Zaakceptowano %d zmian."], de: ["%d Änderung angenommen.", "%d Änderungen angenommen."]}
"%d to review": {pl: "Do przeglądu: %d", de: "%d zu prüfen"}
"A finding blocks nothing, and having none proves nothing.": {pl: "Znalezisko niczego nie blokuje, a jego brak niczego nie dowodzi.", de: "Ein Fund blockiert nichts, und sein Fehlen beweist nichts."}
"Accept it at once": {pl: "Akceptuj od razu", de: "Sofort annehmen"}
"Accept these %d": {pl: "Zaakceptuj widoczne (%d)", de: "Diese %d annehmen"}
"Accept": {pl: "Zaakceptuj", de: "Annehmen"}
"Accepted by %s": {pl: "Zaakceptowane przez: %s", de: "Angenommen von %s"}
"Accepted changes": {pl: "Zaakceptowane zmiany", de: "Angenommene Änderungen"}
"Changed": {pl: "Zmieniono", de: "Geändert"}
"Definitions": {pl: "Definicje", de: "Definitionen"}
"Difference": {pl: "Różnica", de: "Unterschied"}
"Hold it for review": {pl: "Wstrzymaj do przeglądu", de: "Zur Prüfung zurückhalten"}
"Hosts do not get it until it is accepted.": {pl: "Hosty tego nie dostaną przed akceptacją.", de: "Hosts erhalten dies erst nach der Annahme."}
"Hosts get what the server said when it was connected.": {pl: "Hosty dostają to, co serwer podał przy podłączeniu.", de: "Hosts erhalten, was der Server beim Verbinden angegeben hat."}
"Hosts get what the server says now.": {pl: "Hosty dostają to, co serwer podaje teraz.", de: "Hosts erhalten, was der Server derzeit angibt."}
"Hosts still get the accepted definition.": {pl: "Hosty nadal dostają zaakceptowaną definicję.", de: "Hosts erhalten weiterhin die angenommene Definition."}
"Input changed": {pl: "Zmieniono argumenty", de: "Eingabe geändert"}
"It is recorded. Whatever waits now is accepted too.": {pl: "Zmiana jest zapisywana. To, co teraz czeka, też zostanie zaakceptowane.", de: "Sie wird protokolliert. Was jetzt wartet, wird ebenfalls angenommen."}
"Look-alike name": {pl: "Myląco podobna nazwa", de: "Verwechselbarer Name"}
"Names another server's tool": {pl: "Wymienia narzędzie innego serwera", de: "Nennt ein Tool eines anderen Servers"}
"No changes wait": {pl: "Żadne zmiany nie czekają", de: "Keine Änderungen warten"}
"No model reads it until someone accepts it.": {pl: "Żaden model jej nie przeczyta, dopóki ktoś jej nie zaakceptuje.", de: "Kein Modell liest sie, bevor jemand sie annimmt."}
"Nothing has changed": {pl: "Nic się nie zmieniło", de: "Nichts hat sich geändert"}
"Only a member's own session has shown it.": {pl: "Pojawiło się tylko w sesji jednej z osób.", de: "Es erschien nur in der Sitzung eines Mitglieds."}
"Prompt": {pl: "Prompt", de: "Prompt"}
"Review": {pl: "Przejrzyj", de: "Prüfen"}
"Scan of the accepted definitions": {pl: "Skan zaakceptowanych definicji", de: "Scan der angenommenen Definitionen"}
"Steers the model": {pl: "Steruje modelem", de: "Lenkt das Modell"}
"The latest 100 are kept.": {pl: "Przechowywanych jest 100 najnowszych.", de: "Die letzten 100 werden aufbewahrt."}
"The operator's file sets this, with onChange.": {pl: "Ustawia to plik operatora, kluczem onChange.", de: "Das legt die Datei des Betreibers mit onChange fest."}
"The scan flagged %d more.": {pl: "Pozostałe oznaczone przez skan: %d.", de: "Weitere vom Scan markiert: %d."}
"The scan found nothing.": {pl: "Skan niczego nie znalazł.", de: "Der Scan hat nichts gefunden."}
"The server's own description": {pl: "Własny opis serwera", de: "Selbstbeschreibung des Servers"}
"Waiting for review": {pl: "Czeka na przegląd", de: "Wartet auf Prüfung"}
"When a definition changes": {pl: "Gdy definicja się zmieni", de: "Wenn sich eine Definition ändert"}
"Without review": {pl: "Bez przeglądu", de: "Ohne Prüfung"}
