"%d of your runs have not ended; wait for some, or cancel them": {pl: "liczba twoich niezakończonych uruchomień to %d; poczekaj na nie albo je anuluj", de: "%d Ihrer Läufe sind nicht beendet; warten Sie auf einige oder brechen Sie sie ab"}
"%s is not connected yet": {pl: "usługa %s nie jest jeszcze połączona", de: "%s ist noch nicht verbunden"}
"a budget is between 0, which is no cap, and a billion dollars": {pl: "budżet wynosi od 0, czyli bez limitu, do miliarda dolarów", de: "ein Budget liegt zwischen 0, also ohne Grenze, und einer Milliarde Dollar"}
"a day is written as 2027-01-31": {pl: "dzień zapisuje się jako 2027-01-31", de: "ein Tag wird als 2027-01-31 geschrieben"}
"a form's content is a JSON object in which no key is repeated": {pl: "treść formularza to obiekt JSON, w którym żaden klucz się nie powtarza", de: "der Inhalt eines Formulars ist ein JSON-Objekt, in dem sich kein Schlüssel wiederholt"}
"a message cannot be empty": {pl: "wiadomość nie może być pusta", de: "eine Nachricht darf nicht leer sein"}
"a message has at most %d bytes": {pl: "wiadomość ma najwyżej %d bajtów", de: "eine Nachricht hat höchstens %d Bytes"}
"a run is cancelled by whoever started it, or by someone who may run and see everything": {pl: "uruchomienie anuluje osoba, która je rozpoczęła, albo taka, która może wszystko uruchamiać i widzieć", de: "einen Lauf bricht ab, wer ihn gestartet hat oder wer alles ausführen und sehen darf"}
"this idempotency key was used for another request, which started the run %s": {pl: "tego klucza idempotencji użyto w innym żądaniu, z którego powstało uruchomienie %s", de: "dieser Idempotenzschlüssel wurde für eine andere Anfrage verwendet, die den Lauf %s gestartet hat"}
"an idempotency key has at most %d characters": {pl: "klucz idempotencji ma najwyżej %d znaków", de: "ein Idempotenzschlüssel hat höchstens %d Zeichen"}
"instructions have at most %d bytes": {pl: "instrukcje mają najwyżej %d bajtów", de: "Anweisungen haben höchstens %d Bytes"}
"only whoever began a conversation can change or delete it": {pl: "rozmowę może zmienić lub usunąć tylko osoba, która ją zaczęła", de: "nur wer eine Unterhaltung begonnen hat, kann sie ändern oder löschen"}
"only whoever started a run can answer it": {pl: "odpowiedzieć może tylko osoba, która rozpoczęła uruchomienie", de: "nur wer einen Lauf gestartet hat, kann ihm antworten"}
"runs may start runs only %d deep": {pl: "uruchomienia mogą się zagnieżdżać tylko do głębokości %d", de: "Läufe dürfen weitere Läufe nur bis zur Tiefe %d starten"}
"spend is reported by agent, model, person or day": {pl: "wydatki można zestawić według agenta, modelu, osoby lub dnia", de: "Ausgaben werden nach Agent, Modell, Person oder Tag ausgewiesen"}
"the action is accept or decline": {pl: "akcja to accept albo decline", de: "die Aktion ist accept oder decline"}
"the agent %s has no model, so it only gives its tools to outside hosts": {pl: "agent %s nie ma modelu, więc tylko udostępnia swoje narzędzia zewnętrznym hostom", de: "der Agent %s hat kein Modell und gibt seine Tools daher nur an externe Hosts"}
"the monthly budget of $%v of the agent %s is used up": {pl: "miesięczny budżet (%v USD) agenta %s jest wyczerpany", de: "das Monatsbudget von %v USD des Agenten %s ist aufgebraucht"}
"the organization's monthly budget of $%v is used up": {pl: "miesięczny budżet organizacji (%v USD) jest wyczerpany", de: "das Monatsbudget der Organisation von %v USD ist aufgebraucht"}
"the period ends before it begins": {pl: "okres kończy się przed swoim początkiem", de: "der Zeitraum endet vor seinem Beginn"}
"there is no such conversation": {pl: "nie ma takiej rozmowy", de: "diese Unterhaltung gibt es nicht"}
"there is no such project": {pl: "nie ma takiego projektu", de: "dieses Projekt gibt es nicht"}
"there is no such run": {pl: "nie ma takiego uruchomienia", de: "diesen Lauf gibt es nicht"}
"this conversation has a run that has not ended; answer it, wait for it or cancel it": {pl: "ta rozmowa ma niezakończone uruchomienie; odpowiedz na nie, poczekaj albo je anuluj", de: "diese Unterhaltung hat einen nicht beendeten Lauf; antworten Sie, warten Sie oder brechen Sie ihn ab"}
"this conversation is not in that project": {pl: "ta rozmowa nie należy do tego projektu", de: "diese Unterhaltung gehört nicht zu diesem Projekt"}
"this conversation is with the agent %s": {pl: "to rozmowa z agentem %s", de: "diese Unterhaltung wird mit dem Agenten %s geführt"}
"this conversation runs the published agent; begin another to test the draft": {pl: "ta rozmowa używa opublikowanego agenta; zacznij nową, aby przetestować szkic", de: "diese Unterhaltung nutzt den veröffentlichten Agenten; beginnen Sie eine neue, um den Entwurf zu testen"}
"this is not the cursor of a page of messages": {pl: "to nie jest kursor strony wiadomości", de: "das ist nicht der Cursor einer Seite von Nachrichten"}
"this run does not wait for that, or no longer": {pl: "to uruchomienie na to nie czeka albo już nie czeka", de: "dieser Lauf wartet nicht oder nicht mehr darauf"}
"this run waits for %d things; say which one this answers": {pl: "to uruchomienie czeka na kilka rzeczy (%d); wskaż, której dotyczy odpowiedź", de: "dieser Lauf wartet auf %d Dinge; geben Sie an, worauf sich die Antwort bezieht"}
"this run was started before": {pl: "to uruchomienie zostało już rozpoczęte", de: "dieser Lauf wurde schon gestartet"}
"the agent of this conversation was deleted; begin another with the one that has its name now": {pl: "agent tej rozmowy został usunięty; zacznij nową z tym, który ma teraz jego nazwę", de: "der Agent dieser Unterhaltung wurde gelöscht; beginnen Sie eine neue mit dem, der jetzt seinen Namen trägt"}
"you may not write in this project": {pl: "nie możesz pisać w tym projekcie", de: "Sie dürfen in diesem Projekt nicht schreiben"}
