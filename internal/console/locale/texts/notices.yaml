"%d changes wait for review, and reach no model until they are accepted.": {en: ["%d change waits for review, and reaches no model until it is accepted.", "%d changes wait for review, and reach no model until they are accepted."], pl: ["%d zmiana czeka na przegląd i nie trafi do modelu przed akceptacją.", "%d zmiany czekają na przegląd i nie trafią do modelu przed akceptacją.", "%d zmian czeka na przegląd i nie trafi do modelu przed akceptacją."], de: ["%d Änderung wartet auf Prüfung und erreicht kein Modell, bevor sie angenommen ist.", "%d Änderungen warten auf Prüfung und erreichen kein Modell, bevor sie angenommen sind."]}
"%s has changed what it offers": {pl: "Serwer %s zmienił to, co udostępnia", de: "%s hat sein Angebot geändert"}
"%s is back": {pl: "Serwer %s znów działa", de: "%s läuft wieder"}
"%s is unavailable": {pl: "Serwer %s jest niedostępny", de: "%s ist nicht erreichbar"}
"%s on %s waits for approval": {pl: "%s na serwerze %s czeka na zatwierdzenie", de: "%s auf %s wartet auf Genehmigung"}
"A test from Jackfield": {pl: "Test z Jackfield", de: "Ein Test von Jackfield"}
"A test was sent": {pl: "Wysłano test", de: "Ein Test wurde gesendet"}
"Add the webhook": {pl: "Dodaj webhook", de: "Webhook hinzufügen"}
"By email": {pl: "E-mailem", de: "Per E-Mail"}
"By webhook": {pl: "Webhookiem", de: "Per Webhook"}
"Calls of others": {pl: "Wywołania innych osób", de: "Aufrufe anderer"}
"Changed definitions": {pl: "Zmienione definicje", de: "Geänderte Definitionen"}
"Delivered": {pl: "Dostarczono", de: "Zugestellt"}
"Each notice is posted as JSON, and signed with a secret.": {pl: "Każde powiadomienie jest wysyłane jako JSON i podpisywane sekretem.", de: "Jede Mitteilung wird als JSON gesendet und mit einem Geheimnis signiert."}
"For admins, and the owners of agents that use the server.": {pl: "Dla administratorów i właścicieli agentów korzystających z serwera.", de: "Für Admins und die Eigentümer von Agenten, die den Server nutzen."}
"For this organization.": {pl: "Dla tej organizacji.", de: "Für diese Organisation."}
"For those who manage the server.": {pl: "Dla osób zarządzających serwerem.", de: "Für alle, die den Server verwalten."}
"Give this to the receiver at %s now. It is not shown again.": {pl: "Przekaż go teraz odbiorcy pod adresem %s. Nie zostanie pokazany ponownie.", de: "Hinterlegen Sie es jetzt beim Empfänger unter %s. Es wird nicht noch einmal angezeigt."}
"In the app": {pl: "W aplikacji", de: "In der App"}
"It answers again, after failing since %s.": {pl: "Znów odpowiada po awarii trwającej od %s.", de: "Der Server antwortet wieder. Die Störung begann %s."}
"It gets a new secret, and the old one is dropped.": {pl: "Otrzyma nowy sekret, a stary zostanie usunięty.", de: "Sie erhält ein neues Geheimnis; das alte wird verworfen."}
"It has been failing since %s: %s.": {pl: "Nie działa od %s: %s.", de: "Der Server ist seit %s gestört: %s."}
"It would act as %s.": {pl: "Użyłoby konta %s.", de: "Er würde das Konto %s verwenden."}
"Mark all as read": {pl: "Oznacz wszystkie jako przeczytane", de: "Alle als gelesen markieren"}
"New webhook address": {pl: "Nowy adres webhooka", de: "Neue Adresse des Webhooks"}
"No mail is sent until the operator names a mail server with --smtp-url.": {pl: "E-maile nie są wysyłane, dopóki operator nie wskaże serwera poczty opcją --smtp-url.", de: "Es werden keine E-Mails gesendet, bis der Betreiber mit --smtp-url einen Mailserver angibt."}
"Not delivered": {pl: "Nie dostarczono", de: "Nicht zugestellt"}
"Nothing to tell": {pl: "Brak powiadomień", de: "Nichts Neues"}
"Notices can reach you this way.": {pl: "Powiadomienia docierają do Ciebie tą drogą.", de: "Mitteilungen erreichen Sie auf diesem Weg."}
"Notices": {pl: "Powiadomienia", de: "Mitteilungen"}
"Outages": {pl: "Awarie", de: "Ausfälle"}
"Outages, changed definitions and calls that wait for you.": {pl: "Awarie, zmienione definicje i wywołania, które na Ciebie czekają.", de: "Ausfälle, geänderte Definitionen und Aufrufe, die auf Sie warten."}
"Preferences": {pl: "Preferencje", de: "Einstellungen"}
"Remove the webhook, and its secret?": {pl: "Usunąć webhook wraz z jego sekretem?", de: "Den Webhook samt Geheimnis entfernen?"}
"Replace the webhook": {pl: "Zastąp webhook", de: "Webhook ersetzen"}
"Send a test": {pl: "Wyślij test", de: "Test senden"}
"Signing secret": {pl: "Sekret do podpisów", de: "Signaturgeheimnis"}
"The call was made in the name of %s.": {pl: "Wywołanie wykonano w imieniu: %s.", de: "Der Aufruf erfolgte im Namen von %s."}
"The call was made in your name.": {pl: "Wywołanie wykonano w Twoim imieniu.", de: "Der Aufruf erfolgte in Ihrem Namen."}
"The webhook is removed.": {pl: "Webhook został usunięty.", de: "Der Webhook wurde entfernt."}
"Topic": {pl: "Temat", de: "Thema"}
"Unread:": {pl: "Nieprzeczytane:", de: "Ungelesen:"}
"Webhook address": {pl: "Adres webhooka", de: "Adresse des Webhooks"}
"What you are told": {pl: "O czym Cię powiadamiamy", de: "Worüber Sie informiert werden"}
"When a server goes down or a call needs your approval, it shows here.": {pl: "Gdy serwer przestanie działać albo wywołanie będzie wymagać Twojej zgody, zobaczysz to tutaj.", de: "Fällt ein Server aus oder braucht ein Aufruf Ihre Genehmigung, steht es hier."}
"When they wait for your approval.": {pl: "Gdy czekają na Twoje zatwierdzenie.", de: "Wenn sie auf Ihre Genehmigung warten."}
"When you may approve them.": {pl: "Gdy możesz je zatwierdzić.", de: "Wenn Sie sie genehmigen dürfen."}
"Will be tried again": {pl: "Próba zostanie ponowiona", de: "Wird erneut versucht"}
"You get this as a member of %s. Choose which notices you get:": {pl: "Otrzymujesz tę wiadomość, bo należysz do organizacji %s. Wybierz, jakie powiadomienia chcesz dostawać:", de: "Sie erhalten diese Nachricht als Mitglied von %s. Wählen Sie, welche Mitteilungen Sie bekommen:"}
"You have no email address here.": {pl: "Nie masz tu adresu e-mail.", de: "Sie haben hier keine E-Mail-Adresse."}
"You will be told when it is back.": {pl: "Damy znać, gdy znów zacznie działać.", de: "Sie werden benachrichtigt, sobald er wieder läuft."}
"Your own calls": {pl: "Twoje wywołania", de: "Ihre eigenen Aufrufe"}
"a channel is app, email or webhook": {pl: "kanałem może być app, email lub webhook", de: "ein Kanal ist app, email oder webhook"}
"it changed while it was probed": {pl: "zmienił się w trakcie sprawdzania", de: "er wurde während der Prüfung geändert"}
"it could not be read": {pl: "nie udało się go odczytać", de: "sie konnte nicht gelesen werden"}
"it waited too long": {pl: "czekało zbyt długo", de: "sie hat zu lange gewartet"}
"it was switched off": {pl: "zostało wyłączone", de: "sie wurde abgeschaltet"}
"its certificate is not trusted": {pl: "jego certyfikat nie jest zaufany", de: "sein Zertifikat ist nicht vertrauenswürdig"}
"its host is not on the organization's list": {pl: "jego hosta nie ma na liście organizacji", de: "sein Host steht nicht auf der Liste der Organisation"}
"its stored address could not be read": {pl: "nie udało się odczytać zapisanego adresu", de: "die gespeicherte Adresse konnte nicht gelesen werden"}
"no working connection to it could be made": {pl: "nie udało się z nim połączyć", de: "es kam keine funktionierende Verbindung zustande"}
"notices are not for a key that is limited to some permissions": {pl: "powiadomienia nie są dostępne dla klucza ograniczonego do wybranych uprawnień", de: "Mitteilungen sind nichts für einen Schlüssel, der auf einige Berechtigungen beschränkt ist"}
"you have sent many tests; try again in %s": {pl: "wysłano wiele testów; spróbuj ponownie za %s", de: "Sie haben viele Tests gesendet; versuchen Sie es in %s erneut"}
"your address is not one that mail can be sent to": {pl: "na Twój adres nie da się wysłać poczty", de: "an Ihre Adresse lässt sich keine E-Mail senden"}
"there is no such notice": {pl: "nie ma takiego powiadomienia", de: "diese Mitteilung gibt es nicht"}
