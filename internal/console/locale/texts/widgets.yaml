"%.100q is not a site's origin: write it like https://www.example.com, without a path or a wildcard": {pl: "%.100q nie jest adresem witryny: zapisz go jak https://www.example.com, bez ścieżki i gwiazdki", de: "%.100q ist nicht der Origin einer Website: Schreiben Sie ihn wie https://www.example.com, ohne Pfad und Platzhalter"}
"%s can no longer run the agent, so visitors get no answers. Save the widget to run it with your rights.": {pl: "%s nie może już uruchamiać agenta, więc odwiedzający nie dostają odpowiedzi. Zapisz widżet, aby działał z Twoimi uprawnieniami.", de: "%s kann den Agenten nicht mehr ausführen, daher bekommen Besucher keine Antworten. Speichern Sie das Widget, damit es mit Ihren Rechten läuft."}
"A short one, in the visitor's language": {pl: "Krótkie, w języku odwiedzającego", de: "Eine kurze, in der Sprache des Besuchers"}
"A widget needs a published agent that has a model, and that you may run.": {pl: "Widżet wymaga opublikowanego agenta, który ma model i którego możesz uruchamiać.", de: "Ein Widget braucht einen veröffentlichten Agenten mit Modell, den Sie ausführen dürfen."}
"An agent on your site, as a chat bubble for its visitors.": {pl: "Agent na Twojej stronie, jako dymek czatu dla odwiedzających.", de: "Ein Agent auf Ihrer Website, als Chat-Blase für deren Besucher."}
"Answer from the agent's knowledge and skills": {pl: "Odpowiadaj na podstawie wiedzy i umiejętności agenta", de: "Mit dem Wissen und den Skills des Agenten antworten"}
"Answering": {pl: "Odpowiada", de: "Antwortet"}
"Anyone can then learn what is in them.": {pl: "Każdy może wtedy poznać ich treść.", de: "Dann kann jeder erfahren, was darin steht."}
"Cannot answer": {pl: "Nie może odpowiadać", de: "Kann nicht antworten"}
"Colour": {pl: "Kolor", de: "Farbe"}
"Greeting": {pl: "Powitanie", de: "Begrüßung"}
"It runs with the rights of %s, who can read its conversations.": {pl: "Działa z uprawnieniami osoby %s, która może czytać jego rozmowy.", de: "Es läuft mit den Rechten von %s. Diese Person kann seine Unterhaltungen lesen."}
"Messages a month": {pl: "Wiadomości na miesiąc", de: "Nachrichten pro Monat"}
"Hourly, from one address": {pl: "Na godzinę z jednego adresu", de: "Pro Stunde von einer Adresse"}
"Messages an hour": {pl: "Wiadomości na godzinę", de: "Nachrichten pro Stunde"}
"Messages this month": {pl: "Wiadomości w tym miesiącu", de: "Nachrichten in diesem Monat"}
"New widget": {pl: "Nowy widżet", de: "Neues Widget"}
"No agent to put on a site": {pl: "Brak agenta do umieszczenia na stronie", de: "Kein Agent für eine Website"}
"No widgets yet": {pl: "Nie ma jeszcze widżetów", de: "Noch keine Widgets"}
"One on each line. This binds only browsers; the limits hold for everyone.": {pl: "Po jednej w wierszu. To wiąże tylko przeglądarki; limity obowiązują wszystkich.", de: "Eine pro Zeile. Das bindet nur Browser; die Limits gelten für alle."}
"One script tag puts an agent on a site. Visitors get its answers, and none of its servers.": {pl: "Jeden znacznik skryptu umieszcza agenta na stronie. Odwiedzający dostają jego odpowiedzi, ale żadnego z jego serwerów.", de: "Ein Script-Tag bringt einen Agenten auf eine Website. Besucher bekommen seine Antworten, aber keinen seiner Server."}
"Past any of them, visitors are refused. The agent's and the organization's budgets hold too.": {pl: "Po przekroczeniu któregokolwiek odwiedzający dostają odmowę. Obowiązują też budżety agenta i organizacji.", de: "Ist eines erreicht, werden Besucher abgewiesen. Die Budgets des Agenten und der Organisation gelten ebenfalls."}
"Put it anywhere in the HTML of the pages that should have the chat.": {pl: "Wstaw go w dowolnym miejscu kodu HTML stron, na których ma być czat.", de: "Fügen Sie es irgendwo in das HTML der Seiten ein, die den Chat haben sollen."}
"Script tag": {pl: "Znacznik skryptu", de: "Script-Tag"}
"Sites that may show it": {pl: "Strony, które mogą go wyświetlać", de: "Websites, die es zeigen dürfen"}
"Spent this month": {pl: "Wydano w tym miesiącu", de: "Diesen Monat ausgegeben"}
"The agent has no model any more, so visitors get no answers.": {pl: "Agent nie ma już modelu, więc odwiedzający nie dostają odpowiedzi.", de: "Der Agent hat kein Modell mehr, daher bekommen Besucher keine Antworten."}
"The widget is deleted.": {pl: "Widżet został usunięty.", de: "Das Widget wurde gelöscht."}
"This month's budget or messages are used up. Visitors get no answers until you raise the limit, or the next month begins (UTC).": {pl: "Budżet lub wiadomości na ten miesiąc się wyczerpały. Odwiedzający nie dostaną odpowiedzi, dopóki nie zwiększysz limitu lub nie zacznie się nowy miesiąc (UTC).", de: "Das Budget oder die Nachrichten dieses Monats sind aufgebraucht. Besucher bekommen keine Antworten, bis Sie das Limit erhöhen oder der nächste Monat beginnt (UTC)."}
"Visitors get its model and instructions, but no server, sandbox, platform tool or account.": {pl: "Odwiedzający dostają jego model i instrukcje, ale żadnego serwera, piaskownicy, narzędzia platformy ani konta.", de: "Besucher bekommen sein Modell und seine Anweisungen, aber keinen Server, keine Sandbox, kein Plattform-Tool und kein Konto."}
"What visitors get": {pl: "Co dostają odwiedzający", de: "Was Besucher bekommen"}
"Widget": {pl: "Widżet", de: "Widget"}
"Widgets": {pl: "Widżety", de: "Widgets"}
"a colour is # and six hexadecimal digits, such as #4a52d1": {pl: "kolor to # i sześć cyfr szesnastkowych, na przykład #4a52d1", de: "eine Farbe besteht aus # und sechs Hexadezimalziffern, etwa #4a52d1"}
"a widget always has a budget, of between a cent and a million dollars": {pl: "widżet zawsze ma budżet, od jednego centa do miliona dolarów", de: "ein Widget hat immer ein Budget, zwischen einem Cent und einer Million Dollar"}
"a widget needs between 1 and %d sites that may show it": {pl: "widżet wymaga od 1 do %d stron, które mogą go wyświetlać", de: "ein Widget braucht zwischen 1 und %d Websites, die es zeigen dürfen"}
"an organization has at most %d widgets; delete one first": {pl: "organizacja ma najwyżej %d widżetów; najpierw usuń jeden", de: "eine Organisation hat höchstens %d Widgets; löschen Sie zuerst eines"}
"the published version of %s has no model, so it cannot answer visitors": {pl: "opublikowana wersja agenta %s nie ma modelu, więc nie może odpowiadać odwiedzającym", de: "die veröffentlichte Version von %s hat kein Modell und kann Besuchern daher nicht antworten"}
"there is no such widget": {pl: "nie ma takiego widżetu", de: "dieses Widget gibt es nicht"}
"this limit is between 1 and %d messages": {pl: "ten limit wynosi od 1 do %d wiadomości", de: "dieses Limit liegt zwischen 1 und %d Nachrichten"}
