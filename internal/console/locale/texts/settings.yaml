"%d connections do not get it": {en: ["%d connection does not get it", "%d connections do not get it"], pl: ["%d połączenie go nie dostaje", "%d połączenia go nie dostają", "%d połączeń go nie dostaje"], de: ["%d Verbindung erhält es nicht", "%d Verbindungen erhalten es nicht"]}
"%d members": {en: ["%d member", "%d members"], pl: ["%d osoba", "%d osoby", "%d osób"], de: ["%d Mitglied", "%d Mitglieder"]}
"%d permissions": {en: ["%d permission", "%d permissions"], pl: ["%d uprawnienie", "%d uprawnienia", "%d uprawnień"], de: ["%d Recht", "%d Rechte"]}
"%s, added by %s": {pl: "%s, autor: %s", de: "%s, hinzugefügt von %s"}
"A service, a colon, and the header that carries the value.": {pl: "Usługa, dwukropek i nagłówek, w którym wysyłana jest wartość.", de: "Ein Dienst, ein Doppelpunkt und der Header, der den Wert trägt."}
"Add members": {pl: "Dodaj członków", de: "Mitglieder hinzufügen"}
"Add members, and then share servers and agents with the group.": {pl: "Dodaj członków, a potem udostępnij grupie serwery i agentów.", de: "Fügen Sie Mitglieder hinzu und geben Sie der Gruppe dann Server und Agenten frei."}
"Admins can make one for each team, such as Support or Finance.": {pl: "Administratorzy mogą utworzyć grupę dla każdego zespołu, np. Wsparcie lub Finanse.", de: "Admins können für jedes Team eine anlegen, etwa Support oder Finanzen."}
"All of them": {pl: "Wszystkie", de: "Alle"}
"Allowed hosts": {pl: "Dozwolone hosty", de: "Erlaubte Hosts"}
"Also decide approvals": {pl: "Także rozstrzyganie o zgodach", de: "Auch über Genehmigungen entscheiden"}
"Anyone can name a secret in a connection. Tick only the hosts that you trust with this value.": {pl: "Każdy może wskazać sekret w połączeniu. Zaznacz tylko hosty, którym powierzasz tę wartość.", de: "Jeder kann in einer Verbindung ein Geheimnis nennen. Wählen Sie nur Hosts, denen Sie diesen Wert anvertrauen."}
"Best for a script.": {pl: "Najlepsze dla skryptu.", de: "Am besten für ein Skript."}
"Best for an MCP client.": {pl: "Najlepsze dla klienta MCP.", de: "Am besten für einen MCP-Client."}
"Change password": {pl: "Zmień hasło", de: "Passwort ändern"}
"Change role": {pl: "Zmień rolę", de: "Rolle ändern"}
"Change the organization": {pl: "Zmiana ustawień organizacji", de: "Organisation ändern"}
"Changing it signs you out on every other device.": {pl: "Jego zmiana wyloguje Cię na pozostałych urządzeniach.", de: "Eine Änderung meldet Sie auf allen anderen Geräten ab."}
"Chosen permissions": {pl: "Wybrane uprawnienia", de: "Ausgewählte Rechte"}
"Connect their own accounts": {pl: "Łączenie własnych kont", de: "Eigene Konten verbinden"}
"Connects servers, and builds and publishes agents.": {pl: "Łączy serwery, buduje i publikuje agentów.", de: "Verbindet Server, baut und veröffentlicht Agenten."}
"Copy the key now. It is not shown again.": {pl: "Skopiuj klucz teraz. Nie zostanie pokazany ponownie.", de: "Kopieren Sie den Schlüssel jetzt. Er wird nicht noch einmal angezeigt."}
"Credentials that connections name without holding them. A value is never shown again.": {pl: "Poświadczenia, na które połączenia powołują się z nazwy. Wartość nigdy nie jest pokazywana ponownie.", de: "Zugangsdaten, auf die Verbindungen nur mit Namen verweisen. Ein Wert wird nie wieder angezeigt."}
"Current password": {pl: "Obecne hasło", de: "Aktuelles Passwort"}
"Custom role": {pl: "Rola własna", de: "Eigene Rolle"}
"Delete %s? Its members lose what was shared with it.": {pl: "Usunąć grupę %s? Jej członkowie stracą to, co jej udostępniono.", de: "%s löschen? Die Mitglieder verlieren, was der Gruppe freigegeben wurde."}
"Delete the role %s? Invitations with it are withdrawn.": {pl: "Usunąć rolę %s? Zaproszenia z tą rolą zostaną wycofane.", de: "Die Rolle %s löschen? Einladungen mit dieser Rolle werden zurückgezogen."}
"Delete the value of %s? Connections that name it stop working.": {pl: "Usunąć wartość %s? Połączenia, które jej używają, przestaną działać.", de: "Den Wert von %s löschen? Verbindungen, die ihn nutzen, funktionieren dann nicht mehr."}
"Done": {pl: "Gotowe", de: "Fertig"}
"Duplicate": {pl: "Powiel", de: "Duplizieren"}
"Each member has one. Sharing a server or an agent can add to it.": {pl: "Każdy członek ma jedną. Udostępnienie serwera lub agenta może ją poszerzyć.", de: "Jedes Mitglied hat eine. Die Freigabe eines Servers oder Agenten kann sie erweitern."}
"Edit agents": {pl: "Edycja agentów", de: "Agenten bearbeiten"}
"Edit the role %s": {pl: "Edytuj rolę %s", de: "Rolle %s bearbeiten"}
"Every change and sign-in, newest first. Tool calls are under Activity.": {pl: "Każda zmiana i logowanie, od najnowszych. Wywołania narzędzi są w Aktywności.", de: "Jede Änderung und Anmeldung, die neueste zuerst. Tool-Aufrufe stehen unter Aktivität."}
"Everyone's keys": {pl: "Klucze wszystkich", de: "Alle Schlüssel"}
"Everything but making or removing owners.": {pl: "Wszystko poza nadawaniem i odbieraniem roli właściciela.", de: "Alles, außer Eigentümer zu ernennen oder zu entfernen."}
"Everything, and decides who else is an owner.": {pl: "Wszystko; decyduje też, kto jest właścicielem.", de: "Alles, und bestimmt, wer noch Eigentümer ist."}
"Fill %s": {pl: "Uzupełnij %s", de: "%s ausfüllen"}
"Fill again": {pl: "Uzupełnij ponownie", de: "Neu ausfüllen"}
"Fill secrets": {pl: "Uzupełnianie sekretów", de: "Geheimnisse ausfüllen"}
"Fill": {pl: "Uzupełnij", de: "Ausfüllen"}
"Filled": {pl: "Uzupełniono", de: "Ausgefüllt"}
"For MCP clients, the command line and scripts. A key never does more than its member's role allows.": {pl: "Dla klientów MCP, wiersza poleceń i skryptów. Klucz nigdy nie może więcej, niż pozwala rola jego posiadacza.", de: "Für MCP-Clients, Kommandozeile und Skripte. Ein Schlüssel darf nie mehr als die Rolle seines Mitglieds."}
"For the command line.": {pl: "Dla wiersza poleceń.", de: "Für die Kommandozeile."}
"Hosts": {pl: "Hosty", de: "Hosts"}
"How to add this agent to a client": {pl: "Jak dodać tego agenta do klienta", de: "So fügen Sie diesen Agenten einem Client hinzu"}
"In %d days": {en: ["In %d day", "In %d days"], pl: ["Za %d dzień", "Za %d dni", "Za %d dni"], de: ["In %d Tag", "In %d Tagen"]}
"Invitation link": {pl: "Link z zaproszeniem", de: "Einladungslink"}
"Invitations": {pl: "Zaproszenia", de: "Einladungen"}
"Invite someone": {pl: "Zaproś osobę", de: "Jemanden einladen"}
"Invite someone, and send them the link that you get.": {pl: "Zaproś kogoś i przekaż tej osobie otrzymany link.", de: "Laden Sie jemanden ein und senden Sie der Person den Link."}
"Invite": {pl: "Zaproś", de: "Einladen"}
"Inviting people takes this. Never give such a key to an MCP client.": {pl: "Jest to potrzebne do zapraszania. Nigdy nie dawaj takiego klucza klientowi MCP.", de: "Zum Einladen nötig. Geben Sie einen solchen Schlüssel nie einem MCP-Client."}
"It shares no members, servers or agents with this one. You will be its owner.": {pl: "Nie dzieli z obecną członków, serwerów ani agentów. Otrzymasz w niej rolę właściciela.", de: "Sie teilt keine Mitglieder, Server oder Agenten mit dieser Organisation. Sie werden ihr Eigentümer."}
"Jackfield sends no mail: you get a link to pass on.": {pl: "Jackfield nie wysyła poczty: otrzymasz link do przekazania.", de: "Jackfield versendet keine E-Mails: Sie erhalten einen Link zum Weitergeben."}
"Joined": {pl: "Dołączenie", de: "Beigetreten"}
"Key or session": {pl: "Klucz lub sesja", de: "Schlüssel oder Sitzung"}
"Language": {pl: "Język", de: "Sprache"}
"Leave this organization? Your keys in it stop working, and you need an invitation to return.": {pl: "Opuścić tę organizację? Twoje klucze w niej przestaną działać, a powrót wymaga zaproszenia.", de: "Diese Organisation verlassen? Ihre Schlüssel darin werden ungültig, und für die Rückkehr brauchen Sie eine Einladung."}
"Leave": {pl: "Opuść", de: "Verlassen"}
"Let it use my own accounts": {pl: "Pozwól mu używać moich własnych kont", de: "Darf meine eigenen Konten verwenden"}
"Links that have not been used yet. Inviting an address again replaces its link.": {pl: "Linki jeszcze niewykorzystane. Ponowne zaproszenie adresu zastępuje jego link.", de: "Noch nicht verwendete Links. Eine erneute Einladung ersetzt den Link der Adresse."}
"Lower-case letters, digits and hyphens.": {pl: "Małe litery, cyfry i łączniki.", de: "Kleinbuchstaben, Ziffern und Bindestriche."}
"Make API keys": {pl: "Tworzenie kluczy API", de: "API-Schlüssel erstellen"}
"Make link": {pl: "Utwórz link", de: "Link erstellen"}
"Make one for each client or script, so that you can revoke it alone.": {pl: "Utwórz osobny dla każdego klienta lub skryptu, aby móc unieważnić tylko ten jeden.", de: "Erstellen Sie je Client oder Skript einen, damit Sie ihn einzeln widerrufen können."}
"Manage everyone's keys": {pl: "Zarządzanie kluczami wszystkich", de: "Alle Schlüssel verwalten"}
"Manage members and groups": {pl: "Zarządzanie członkami i grupami", de: "Mitglieder und Gruppen verwalten"}
"Manage roles": {pl: "Zarządzanie rolami", de: "Rollen verwalten"}
"Manage servers": {pl: "Zarządzanie serwerami", de: "Server verwalten"}
"May use": {pl: "Zakres", de: "Umfang"}
"New group": {pl: "Nowa grupa", de: "Neue Gruppe"}
"New key": {pl: "Nowy klucz", de: "Neuer Schlüssel"}
"New organization": {pl: "Nowa organizacja", de: "Neue Organisation"}
"New role": {pl: "Nowa rola", de: "Neue Rolle"}
"New secret": {pl: "Nowy sekret", de: "Neues Geheimnis"}
"No groups yet": {pl: "Nie ma jeszcze grup", de: "Noch keine Gruppen"}
"No keys yet": {pl: "Nie ma jeszcze kluczy", de: "Noch keine Schlüssel"}
"No open invitations": {pl: "Brak otwartych zaproszeń", de: "Keine offenen Einladungen"}
"No secrets yet": {pl: "Nie ma jeszcze sekretów", de: "Noch keine Geheimnisse"}
"No": {pl: "Nie", de: "Nein"}
"Nobody is in this group": {pl: "W tej grupie nikogo nie ma", de: "Diese Gruppe ist leer"}
"Nobody matches": {pl: "Nikt nie pasuje", de: "Niemand gefunden"}
"Nobody outside the group matches.": {pl: "Nie pasuje nikt spoza grupy.", de: "Außerhalb der Gruppe wurde niemand gefunden."}
"Not filled": {pl: "Nieuzupełniony", de: "Nicht ausgefüllt"}
"Nothing names it": {pl: "Nic go nie używa", de: "Nirgends verwendet"}
"One agent": {pl: "Jeden agent", de: "Ein Agent"}
"One on each line. Empty sets no limit. Connections to other hosts stop working when you save.": {pl: "Po jednym w wierszu. Pusta lista niczego nie ogranicza. Po zapisaniu połączenia z innymi hostami przestaną działać.", de: "Einer je Zeile. Eine leere Liste schränkt nichts ein. Verbindungen zu anderen Hosts enden beim Speichern."}
"Only for a key that nobody else will hold.": {pl: "Tylko dla klucza, którego nie dostanie nikt inny.", de: "Nur für einen Schlüssel, den niemand sonst erhält."}
"Own accounts": {pl: "Własne konta", de: "Eigene Konten"}
"Own and shared": {pl: "Własne i wspólne", de: "Eigene und geteilte"}
"Own is what the member made. Shared is what is visible to everyone.": {pl: "Własne to utworzone przez daną osobę. Wspólne to widoczne dla wszystkich.", de: "Eigene hat das Mitglied selbst erstellt. Geteilte sind für alle sichtbar."}
"Own": {pl: "Własne", de: "Eigene"}
"Permission": {pl: "Uprawnienie", de: "Recht"}
"Permissions that nothing checks yet": {pl: "Uprawnienia, których nic jeszcze nie sprawdza", de: "Rechte, die noch nirgends geprüft werden"}
"Permissions": {pl: "Uprawnienia", de: "Rechte"}
"Personal account": {pl: "Konto osobiste", de: "Persönliches Konto"}
"Publish agents": {pl: "Publikowanie agentów", de: "Agenten veröffentlichen"}
"Read the audit log": {pl: "Wgląd w dziennik zmian", de: "Audit-Protokoll lesen"}
"Remove %s? Their keys and running calls end at once. What they made stays.": {pl: "Usunąć osobę %s? Jej klucze i trwające wywołania natychmiast wygasną. To, co utworzyła, pozostanie.", de: "%s entfernen? Schlüssel und laufende Aufrufe enden sofort. Erstelltes bleibt erhalten."}
"Rename": {pl: "Zmień nazwę", de: "Umbenennen"}
"Reset link": {pl: "Link do zmiany hasła", de: "Link zum Zurücksetzen"}
"Reset password": {pl: "Zresetuj hasło", de: "Passwort zurücksetzen"}
"Reset the password of %s": {pl: "Reset hasła: %s", de: "Passwort von %s zurücksetzen"}
"Revoke %s? Whatever uses it stops working at once.": {pl: "Unieważnić klucz %s? Wszystko, co go używa, natychmiast przestanie działać.", de: "%s widerrufen? Alles, was den Schlüssel verwendet, funktioniert sofort nicht mehr."}
"Role of %s": {pl: "Rola: %s", de: "Rolle von %s"}
"Runs every agent, and sees all activity.": {pl: "Używa wszystkich agentów i widzi całą aktywność.", de: "Nutzt jeden Agenten und sieht die gesamte Aktivität."}
"Save hosts": {pl: "Zapisz hosty", de: "Hosts speichern"}
"Saving, and trying the connections…": {pl: "Zapisywanie i sprawdzanie połączeń…", de: "Wird gespeichert, Verbindungen werden geprüft…"}
"Say where it will be used.": {pl: "Napisz, gdzie będzie używany.", de: "Geben Sie an, wo er verwendet wird."}
"Search by name or email": {pl: "Szukaj po nazwisku lub e-mailu", de: "Nach Name oder E-Mail suchen"}
"See agents": {pl: "Wgląd w agentów", de: "Agenten sehen"}
"See calls": {pl: "Wgląd w wywołania", de: "Aufrufe sehen"}
"See members": {pl: "Wgląd w listę członków", de: "Mitglieder sehen"}
"Sees shared agents, and changes nothing.": {pl: "Widzi wspólnych agentów i niczego nie zmienia.", de: "Sieht geteilte Agenten und ändert nichts."}
"Send it to": {pl: "Wysyłaj do", de: "Senden an"}
"Send them this link. It works once, within a day, and is shown only now.": {pl: "Przekaż tej osobie ten link. Działa raz, przez dobę, i widać go tylko teraz.", de: "Senden Sie der Person diesen Link. Er gilt einmal, einen Tag lang, und wird nur jetzt angezeigt."}
"Send this link to %s. It works once, within seven days, and is shown only now.": {pl: "Wyślij ten link na adres %s. Działa raz, przez siedem dni, i widać go tylko teraz.", de: "Senden Sie diesen Link an %s. Er gilt einmal, sieben Tage lang, und wird nur jetzt angezeigt."}
"Sent as it is: include a scheme such as Bearer if the header needs one.": {pl: "Wysyłana bez zmian: dopisz schemat, np. Bearer, jeśli nagłówek go wymaga.", de: "Wird unverändert gesendet: Geben Sie ein Schema wie Bearer mit an, wenn der Header eines braucht."}
"Set with --host-ceiling when Jackfield starts.": {pl: "Ustawiana opcją --host-ceiling przy uruchomieniu Jackfielda.", de: "Wird beim Start von Jackfield mit --host-ceiling festgelegt."}
"Share a server or an agent with a group, and everyone in it has it.": {pl: "Udostępnij serwer lub agenta grupie, a dostaną go wszyscy jej członkowie.", de: "Geben Sie einer Gruppe einen Server oder Agenten frei, und alle darin haben Zugriff."}
"Take out of the group": {pl: "Usuń z grupy", de: "Aus der Gruppe nehmen"}
"Target": {pl: "Obiekt", de: "Ziel"}
"That is you": {pl: "To Ty", de: "Sie"}
"The agent %s": {pl: "Agent %s", de: "Agent %s"}
"The browser's language": {pl: "Język przeglądarki", de: "Sprache des Browsers"}
"The group is deleted.": {pl: "Grupa została usunięta.", de: "Die Gruppe ist gelöscht."}
"The invitation is withdrawn.": {pl: "Zaproszenie zostało wycofane.", de: "Die Einladung ist zurückgezogen."}
"The key is revoked.": {pl: "Klucz został unieważniony.", de: "Der Schlüssel ist widerrufen."}
"The member is removed.": {pl: "Osoba została usunięta.", de: "Das Mitglied ist entfernt."}
"The operator has set no limit.": {pl: "Operator nie ustawił ograniczeń.", de: "Der Betreiber hat nichts eingeschränkt."}
"The operator": {pl: "Operator", de: "Der Betreiber"}
"The operator's list": {pl: "Lista operatora", de: "Liste des Betreibers"}
"The people in this organization. A role says what each may do.": {pl: "Osoby w tej organizacji. Rola określa, co każda z nich może.", de: "Die Personen in dieser Organisation. Die Rolle bestimmt, was sie dürfen."}
"The role is changed.": {pl: "Rola została zmieniona.", de: "Die Rolle ist geändert."}
"The role is deleted.": {pl: "Rola została usunięta.", de: "Die Rolle ist gelöscht."}
"The same in every organization, and on every device.": {pl: "Ten sam w każdej organizacji i na każdym urządzeniu.", de: "Gilt in jeder Organisation und auf jedem Gerät."}
"The secret is filled.": {pl: "Sekret został uzupełniony.", de: "Das Geheimnis ist ausgefüllt."}
"The value is deleted.": {pl: "Wartość została usunięta.", de: "Der Wert ist gelöscht."}
"The whole role": {pl: "Cała rola", de: "Die ganze Rolle"}
"There are more. Search to find them.": {pl: "Jest ich więcej. Użyj wyszukiwania.", de: "Es gibt weitere. Nutzen Sie die Suche."}
"These are outside the operator's list, so they allow nothing: %s": {pl: "Te wpisy wykraczają poza listę operatora, więc na nic nie pozwalają: %s", de: "Diese Einträge liegen außerhalb der Liste des Betreibers und erlauben daher nichts: %s"}
"They are out of the group.": {pl: "Osoba została usunięta z grupy.", de: "Die Person ist nicht mehr in der Gruppe."}
"This organization's list": {pl: "Lista tej organizacji", de: "Liste dieser Organisation"}
"Try another part of their name or email.": {pl: "Spróbuj innej części nazwiska lub adresu.", de: "Versuchen Sie einen anderen Teil des Namens oder der Adresse."}
"Use agents": {pl: "Używanie agentów", de: "Agenten nutzen"}
"Use servers": {pl: "Używanie serwerów", de: "Server nutzen"}
"Uses shared agents, also with their own accounts.": {pl: "Używa wspólnych agentów, także z własnymi kontami.", de: "Nutzt geteilte Agenten, auch mit eigenen Konten."}
"Value": {pl: "Wartość", de: "Wert"}
"What may it use?": {pl: "Do czego ma mieć dostęp?", de: "Was darf er verwenden?"}
"When a connection names one, it waits here to be filled. You can also add one in advance.": {pl: "Gdy połączenie wskaże sekret, poczeka on tu na uzupełnienie. Możesz też dodać go z wyprzedzeniem.", de: "Nennt eine Verbindung eines, wartet es hier aufs Ausfüllen. Sie können auch vorab eines anlegen."}
"Where members' connections may point. A host must be on both lists, so yours can only narrow the operator's.": {pl: "Dokąd mogą prowadzić połączenia członków. Host musi być na obu listach, więc Twoja może tylko zawęzić listę operatora.", de: "Wohin die Verbindungen der Mitglieder zeigen dürfen. Ein Host muss auf beiden Listen stehen; Ihre kann die des Betreibers also nur einengen."}
"Withdraw the invitation of %s? Its link stops working.": {pl: "Wycofać zaproszenie dla %s? Jego link przestanie działać.", de: "Die Einladung für %s zurückziehen? Der Link wird ungültig."}
"Withdraw": {pl: "Wycofaj", de: "Zurückziehen"}
"Yes": {pl: "Tak", de: "Ja"}
"You are in the new organization.": {pl: "Jesteś w nowej organizacji.", de: "Sie sind in der neuen Organisation."}
"You could open the link too, so using it removes their own accounts and the keys that act as them.": {pl: "Ty też możesz otworzyć ten link, dlatego jego użycie usuwa własne konta tej osoby i klucze działające w jej imieniu.", de: "Auch Sie könnten den Link öffnen. Deshalb entfernt er die eigenen Konten der Person und die Schlüssel, die in ihrem Namen handeln."}
"You get a link with which they choose a new password. Nothing changes until it is used.": {pl: "Otrzymasz link, przez który ta osoba wybierze nowe hasło. Do jego użycia nic się nie zmienia.", de: "Sie erhalten einen Link, mit dem die Person ein neues Passwort wählt. Bis er verwendet wird, ändert sich nichts."}
"You have left the organization.": {pl: "Nie należysz już do organizacji.", de: "Sie haben die Organisation verlassen."}
"You sign in without one.": {pl: "Logujesz się bez hasła.", de: "Sie melden sich ohne Passwort an."}
"Your keys": {pl: "Twoje klucze", de: "Ihre Schlüssel"}
"Your password is changed, and your other devices are signed out.": {pl: "Hasło zostało zmienione, a pozostałe urządzenia wylogowane.", de: "Ihr Passwort ist geändert, und Ihre anderen Geräte sind abgemeldet."}
