"%d repeats ignored": {en: ["%d repeat ignored", "%d repeats ignored"], pl: ["pominięto %d powtórzenie", "pominięto %d powtórzenia", "pominięto %d powtórzeń"], de: ["%d Wiederholung ignoriert", "%d Wiederholungen ignoriert"]}
"%s, through %s": {pl: "%s, przez %s", de: "%s, über %s"}
"A mailbox of %s cannot be read": {pl: "Nie można odczytać skrzynki agenta %s", de: "Ein Postfach von %s kann nicht gelesen werden"}
"A new message, read over IMAP.": {pl: "Nowa wiadomość odczytana przez IMAP.", de: "Eine neue Nachricht, über IMAP gelesen."}
"A signed request, from GitHub or anything else.": {pl: "Podpisane żądanie z GitHuba lub skądkolwiek.", de: "Eine signierte Anfrage, von GitHub oder anderswoher."}
"A trigger needs a published agent that has a model, and that you may run.": {pl: "Wyzwalacz wymaga opublikowanego agenta z modelem, którego możesz uruchamiać.", de: "Ein Auslöser braucht einen veröffentlichten Agenten mit Modell, den Sie ausführen dürfen."}
"A trigger of %s was paused": {pl: "Wyzwalacz agenta %s został wstrzymany", de: "Ein Auslöser von %s wurde pausiert"}
"A webhook's delivery or a new email starts a run, with nobody at the keyboard.": {pl: "Zdarzenie z webhooka lub nowy e-mail uruchamia agenta bez udziału człowieka.", de: "Eine Webhook-Zustellung oder eine neue E-Mail startet einen Lauf, ohne dass jemand dabei ist."}
"All events": {pl: "Wszystkie zdarzenia", de: "Alle Ereignisse"}
"Asking GitHub…": {pl: "Pytanie GitHuba…", de: "GitHub wird gefragt…"}
"Asking the mail server…": {pl: "Pytanie serwera poczty…", de: "Der Mailserver wird gefragt…"}
"Connect GitHub's MCP server or its REST API first, with a token that may manage webhooks.": {pl: "Najpierw połącz serwer MCP GitHuba lub jego REST API, z tokenem, który może zarządzać webhookami.", de: "Verbinden Sie zuerst den MCP-Server oder die REST-API von GitHub, mit einem Token, das Webhooks verwalten darf."}
"Continue": {pl: "Dalej", de: "Weiter"}
"Copy the secret now. It is not shown again.": {pl: "Skopiuj sekret teraz. Nie zostanie pokazany ponownie.", de: "Kopieren Sie das Geheimnis jetzt. Es wird nicht noch einmal angezeigt."}
"Deliveries go to this address:": {pl: "Zdarzenia należy wysyłać pod ten adres:", de: "Zustellungen gehen an diese Adresse:"}
"Deliveries with the right signature appear here, with what became of each.": {pl: "Tu pojawią się zdarzenia z poprawnym podpisem, wraz z ich wynikiem.", de: "Zustellungen mit richtiger Signatur erscheinen hier, mit ihrem Ergebnis."}
"Delivery": {pl: "Zdarzenie", de: "Zustellung"}
"Do not name the mail server to the provider": {pl: "Nie podawaj dostawcy serwera poczty", de: "Dem Anbieter den Mailserver nicht nennen"}
"Edit the trigger": {pl: "Edytuj wyzwalacz", de: "Auslöser bearbeiten"}
"Encryption": {pl: "Szyfrowanie", de: "Verschlüsselung"}
"Encryption, port and folder": {pl: "Szyfrowanie, port i folder", de: "Verschlüsselung, Port und Ordner"}
"Events": {pl: "Zdarzenia", de: "Ereignisse"}
"Filtered": {pl: "Odfiltrowane", de: "Herausgefiltert"}
"Folder": {pl: "Folder", de: "Ordner"}
"For GitHub you need neither: Jackfield can register the hook from the trigger's page.": {pl: "Dla GitHuba nie potrzebujesz żadnego z nich: Jackfield zarejestruje webhook ze strony wyzwalacza.", de: "Für GitHub brauchen Sie beides nicht: Jackfield kann den Hook von der Seite des Auslösers aus registrieren."}
"For one that refuses the resource parameter.": {pl: "Dla dostawcy, który odrzuca parametr resource.", de: "Für einen, der den Parameter resource ablehnt."}
"GitHub answered HTTP %d": {pl: "GitHub odpowiedział kodem HTTP %d", de: "GitHub hat mit HTTP %d geantwortet"}
"GitHub did not answer": {pl: "GitHub nie odpowiedział", de: "GitHub hat nicht geantwortet"}
"GitHub does not accept the connection's token; replace it, or sign in again": {pl: "GitHub nie przyjmuje tokenu połączenia; wymień go lub zaloguj się ponownie", de: "GitHub nimmt das Token der Verbindung nicht an; ersetzen Sie es oder melden Sie sich neu an"}
"GitHub has no such repository, or the connection's token may not manage its webhooks": {pl: "GitHub nie ma takiego repozytorium albo token połączenia nie może zarządzać jego webhookami", de: "GitHub kennt dieses Repository nicht, oder das Token der Verbindung darf dessen Webhooks nicht verwalten"}
"GitHub has not been told of the trigger's latest change": {pl: "GitHub nie dostał ostatniej zmiany wyzwalacza", de: "GitHub kennt die letzte Änderung des Auslösers noch nicht"}
"GitHub refused: %.300q": {pl: "GitHub odmówił: %.300q", de: "GitHub hat abgelehnt: %.300q"}
"GitHub's API may not be reached: %s": {pl: "nie wolno łączyć się z API GitHuba: %s", de: "die API von GitHub darf nicht erreicht werden: %s"}
"GitHub's rate limit is reached; try again after %s": {pl: "osiągnięto limit żądań GitHuba; spróbuj ponownie po %s", de: "das Anfragelimit von GitHub ist erreicht; versuchen Sie es nach %s erneut"}
"Have an agent look at each new issue on GitHub, or at each message in a shared mailbox.": {pl: "Niech agent przejrzy każde nowe zgłoszenie na GitHubie lub każdą wiadomość we wspólnej skrzynce.", de: "Lassen Sie einen Agenten jedes neue Issue auf GitHub oder jede Nachricht in einem gemeinsamen Postfach ansehen."}
"IMAP server": {pl: "Serwer IMAP", de: "IMAP-Server"}
"It was paused because %s can no longer manage triggers or run the agent.": {pl: "Został wstrzymany, bo %s nie może już zarządzać wyzwalaczami albo uruchamiać tego agenta.", de: "Er wurde pausiert, weil %s keine Auslöser mehr verwalten oder den Agenten nicht mehr ausführen darf."}
"Last checked": {pl: "Ostatnio sprawdzono", de: "Zuletzt geprüft"}
"Leave it empty to keep the credential. Another server, port or user name drops that.": {pl: "Zostaw puste, aby zachować dane logowania. Inny serwer, port lub użytkownik je usuwa.", de: "Leer lassen, um die Zugangsdaten zu behalten. Ein anderer Server, Port oder Benutzername verwirft sie."}
"Leave it empty to sign in with OAuth afterwards.": {pl: "Zostaw puste, aby potem zalogować się przez OAuth.", de: "Leer lassen, um sich danach mit OAuth anzumelden."}
"Listening": {pl: "Nasłuchuje", de: "Empfangsbereit"}
"Mailbox": {pl: "Skrzynka pocztowa", de: "Postfach"}
"Make a client at the mail service's provider, with this redirect address. Its token goes only to %s.": {pl: "Utwórz klienta u dostawcy usługi pocztowej, z tym adresem przekierowania. Jego token trafia tylko do %s.", de: "Legen Sie beim Anbieter des Maildienstes einen Client mit dieser Weiterleitungsadresse an. Sein Token geht nur an %s."}
"Needs a credential": {pl: "Wymaga danych logowania", de: "Braucht Zugangsdaten"}
"Needs attention": {pl: "Wymaga uwagi", de: "Braucht Aufmerksamkeit"}
"New trigger": {pl: "Nowy wyzwalacz", de: "Neuer Auslöser"}
"No GitHub connection": {pl: "Brak połączenia z GitHubem", de: "Keine GitHub-Verbindung"}
"No agent to run": {pl: "Brak agenta do uruchomienia", de: "Kein Agent zum Ausführen"}
"No mail is read until you give a password in the settings, or sign in with OAuth.": {pl: "Poczta nie jest czytana, dopóki nie podasz hasła w ustawieniach lub nie zalogujesz się przez OAuth.", de: "Es wird keine Post gelesen, bis Sie in den Einstellungen ein Passwort angeben oder sich mit OAuth anmelden."}
"No mail yet": {pl: "Nie ma jeszcze poczty", de: "Noch keine Post"}
"No triggers yet": {pl: "Nie ma jeszcze wyzwalaczy", de: "Noch keine Auslöser"}
"None yet": {pl: "Jeszcze brak", de: "Noch keine"}
"Not needed for Gmail or Microsoft 365.": {pl: "Niepotrzebne dla Gmaila i Microsoft 365.", de: "Für Gmail und Microsoft 365 nicht nötig."}
"Nothing has been delivered yet": {pl: "Nic jeszcze nie dotarło", de: "Noch nichts zugestellt"}
"OAuth": {pl: "OAuth", de: "OAuth"}
"Only mail that arrives from now on starts a run. None is marked as read.": {pl: "Agenta uruchamia tylko poczta, która przyjdzie od teraz. Nic nie jest oznaczane jako przeczytane.", de: "Nur Post, die ab jetzt eintrifft, startet einen Lauf. Nichts wird als gelesen markiert."}
"Only these start a run. Empty is all; a hook on GitHub needs at least one.": {pl: "Tylko one uruchamiają agenta. Puste oznacza wszystkie; webhook na GitHubie wymaga co najmniej jednego.", de: "Nur diese starten einen Lauf. Leer heißt alle; ein Hook auf GitHub braucht mindestens eines."}
"Pause": {pl: "Wstrzymaj", de: "Pausieren"}
"Paused": {pl: "Wstrzymano", de: "Pausiert"}
"Port": {pl: "Port", de: "Port"}
"Recent deliveries": {pl: "Ostatnie zdarzenia", de: "Letzte Zustellungen"}
"Register on GitHub": {pl: "Zarejestruj na GitHubie", de: "Auf GitHub registrieren"}
"Register": {pl: "Zarejestruj", de: "Registrieren"}
"Remove the hook from %s? The address and the secret go on working.": {pl: "Usunąć webhook z %s? Adres i sekret będą dalej działać.", de: "Den Hook aus %s entfernen? Adresse und Geheimnis gelten weiter."}
"Replace the secret": {pl: "Wymień sekret", de: "Geheimnis ersetzen"}
"Replace the secret? The present one stops working at once.": {pl: "Wymienić sekret? Obecny od razu przestanie działać.", de: "Das Geheimnis ersetzen? Das bisherige gilt sofort nicht mehr."}
"Repository": {pl: "Repozytorium", de: "Repository"}
"Resume with my rights": {pl: "Wznów z moimi uprawnieniami", de: "Mit meinen Rechten fortsetzen"}
"Resume": {pl: "Wznów", de: "Fortsetzen"}
"Seconds between checks": {pl: "Sekundy między sprawdzeniami", de: "Sekunden zwischen Abrufen"}
"Senders sign the body with the secret, as GitHub does.": {pl: "Nadawcy podpisują treść sekretem, tak jak GitHub.", de: "Absender signieren den Inhalt mit dem Geheimnis, wie GitHub es tut."}
"Several tries in a row have failed, and the trigger's page says why. New mail waits on the server.": {pl: "Kilka prób z rzędu się nie powiodło, a przyczynę podaje strona wyzwalacza. Nowa poczta czeka na serwerze.", de: "Mehrere Versuche in Folge sind fehlgeschlagen; die Seite des Auslösers nennt den Grund. Neue E-Mails warten auf dem Server."}
"Sign in with OAuth": {pl: "Zaloguj przez OAuth", de: "Mit OAuth anmelden"}
"Started": {pl: "Uruchomiono", de: "Gestartet"}
"The connection's account must be one of its admins.": {pl: "Konto połączenia musi być jego administratorem.", de: "Das Konto der Verbindung muss dort Admin sein."}
"The event follows it, marked as untrusted content. The run has no personal accounts.": {pl: "Po nim następuje zdarzenie, oznaczone jako niezaufana treść. Uruchomienie nie ma kont osobistych.", de: "Darauf folgt das Ereignis, als nicht vertrauenswürdiger Inhalt markiert. Der Lauf hat keine persönlichen Konten."}
"The hook is registered.": {pl: "Webhook jest zarejestrowany.", de: "Der Hook ist registriert."}
"The hook is removed from GitHub.": {pl: "Webhook został usunięty z GitHuba.", de: "Der Hook ist von GitHub entfernt."}
"The hook on GitHub has the new secret already.": {pl: "Webhook na GitHubie ma już nowy sekret.", de: "Der Hook auf GitHub hat das neue Geheimnis bereits."}
"The hook on GitHub is out of date. Register it again.": {pl: "Webhook na GitHubie jest nieaktualny. Zarejestruj go ponownie.", de: "Der Hook auf GitHub ist veraltet. Registrieren Sie ihn erneut."}
"The mailbox was read.": {pl: "Skrzynka została odczytana.", de: "Das Postfach wurde gelesen."}
"The trigger is deleted.": {pl: "Wyzwalacz został usunięty.", de: "Der Auslöser ist gelöscht."}
"Triggers": {pl: "Wyzwalacze", de: "Auslöser"}
"Unregister": {pl: "Wyrejestruj", de: "Registrierung aufheben"}
"User name": {pl: "Nazwa użytkownika", de: "Benutzername"}
"Webhook": {pl: "Webhook", de: "Webhook"}
"What starts a run": {pl: "Co uruchamia agenta", de: "Was einen Lauf startet"}
"a delivery has at most %d MiB": {pl: "zdarzenie może mieć najwyżej %d MiB", de: "eine Zustellung hat höchstens %d MiB"}
"a mailbox is asked every %d to %d seconds": {pl: "skrzynkę sprawdza się co %d do %d sekund", de: "ein Postfach wird alle %d bis %d Sekunden abgerufen"}
"a mailbox's password is one line of up to %d bytes": {pl: "hasło skrzynki to jeden wiersz do %d bajtów", de: "das Passwort eines Postfachs ist eine Zeile mit bis zu %d Bytes"}
"a port is a number from 1 to 65535": {pl: "port to liczba od 1 do 65535", de: "ein Port ist eine Zahl von 1 bis 65535"}
"a trigger with a GitHub hook must name its events, such as issues.opened": {pl: "wyzwalacz z webhookiem na GitHubie musi wskazywać zdarzenia, np. issues.opened", de: "ein Auslöser mit GitHub-Hook muss seine Ereignisse nennen, etwa issues.opened"}
"an organization has at most %d triggers; delete one first": {pl: "organizacja może mieć najwyżej %d wyzwalaczy; najpierw usuń któryś", de: "eine Organisation hat höchstens %d Auslöser; löschen Sie zuerst einen"}
"events takes up to %d names, such as push or issues.opened": {pl: "zdarzenia to najwyżej %d nazw, np. push lub issues.opened", de: "Ereignisse sind bis zu %d Namen, etwa push oder issues.opened"}
"give the address of the provider that issues this mail server's tokens": {pl: "podaj adres dostawcy, który wydaje tokeny tego serwera poczty", de: "geben Sie die Adresse des Anbieters an, der die Tokens dieses Mailservers ausstellt"}
"it is an automatic reply, and answering those can go round for ever": {pl: "to automatyczna odpowiedź, a odpisywanie na takie może trwać bez końca", de: "es ist eine automatische Antwort, und darauf zu antworten kann endlos weitergehen"}
"only a webhook has events": {pl: "tylko webhook ma zdarzenia", de: "nur ein Webhook hat Ereignisse"}
"security must be tls or starttls; mail is never read without encryption": {pl: "szyfrowanie to tls lub starttls; poczta nigdy nie jest czytana bez niego", de: "die Verschlüsselung muss tls oder starttls sein; Post wird nie unverschlüsselt gelesen"}
"the GitHub connection cannot be used: %s": {pl: "nie można użyć połączenia z GitHubem: %s", de: "die GitHub-Verbindung ist nicht nutzbar: %s"}
"the connection now leads to another GitHub than the one that has the hook": {pl: "połączenie prowadzi teraz do innego GitHuba niż ten, który ma webhook", de: "die Verbindung führt jetzt zu einem anderen GitHub als dem, das den Hook hat"}
"the connection's address does not answer as GitHub does": {pl: "adres połączenia nie odpowiada tak jak GitHub", de: "die Adresse der Verbindung antwortet nicht wie GitHub"}
"the connection's token was not issued by GitHub, so it is not sent to GitHub's API": {pl: "tokenu połączenia nie wydał GitHub, więc nie jest wysyłany do jego API", de: "das Token der Verbindung stammt nicht von GitHub und geht daher nicht an dessen API"}
"the delivery's body did not arrive whole": {pl: "treść zdarzenia nie dotarła w całości", de: "der Inhalt der Zustellung kam nicht vollständig an"}
"the header X-Hub-Signature-256 must be sha256= and the hex HMAC-SHA-256 of the body, keyed with the trigger's secret": {pl: "nagłówek X-Hub-Signature-256 musi zawierać sha256= i szesnastkowy HMAC-SHA-256 treści, z sekretem wyzwalacza jako kluczem", de: "der Header X-Hub-Signature-256 muss sha256= und den hexadezimalen HMAC-SHA-256 des Inhalts enthalten, mit dem Geheimnis des Auslösers als Schlüssel"}
"the mail server cannot be reached": {pl: "serwer poczty jest nieosiągalny", de: "der Mailserver ist nicht erreichbar"}
"the mail server did not answer in time": {pl: "serwer poczty nie odpowiedział na czas", de: "der Mailserver hat nicht rechtzeitig geantwortet"}
"the mail server did not begin TLS; port 993 usually takes tls, and port 143 starttls": {pl: "serwer poczty nie rozpoczął TLS; port 993 zwykle wymaga tls, a port 143 starttls", de: "der Mailserver hat kein TLS begonnen; Port 993 nimmt meist tls, Port 143 starttls"}
"the mail server has no such folder, or does not open it": {pl: "serwer poczty nie ma takiego folderu albo go nie otwiera", de: "der Mailserver hat diesen Ordner nicht oder öffnet ihn nicht"}
"the mail server has renumbered the folder; mail that came since the poll before starts no run": {pl: "serwer poczty przenumerował folder; poczta od poprzedniego sprawdzenia nie uruchomi agenta", de: "der Mailserver hat den Ordner neu nummeriert; Post seit dem vorigen Abruf startet keinen Lauf"}
"the mail server may not be reached: %s": {pl: "nie wolno łączyć się z serwerem poczty: %s", de: "der Mailserver darf nicht erreicht werden: %s"}
"the mail server refused the sign-in; check the user name, and the password or the OAuth sign-in": {pl: "serwer poczty odrzucił logowanie; sprawdź nazwę użytkownika oraz hasło lub logowanie OAuth", de: "der Mailserver hat die Anmeldung abgelehnt; prüfen Sie den Benutzernamen und das Passwort oder die OAuth-Anmeldung"}
"the mail server takes no OAuth tokens; give a password": {pl: "serwer poczty nie przyjmuje tokenów OAuth; podaj hasło", de: "der Mailserver nimmt keine OAuth-Tokens an; geben Sie ein Passwort an"}
"the mail server takes no passwords; sign in with OAuth": {pl: "serwer poczty nie przyjmuje haseł; zaloguj się przez OAuth", de: "der Mailserver nimmt keine Passwörter an; melden Sie sich mit OAuth an"}
"the mail server's certificate is not trusted, or is for another host; the operator can add a root with --ca-file": {pl: "certyfikat serwera poczty nie jest zaufany albo dotyczy innego hosta; operator może dodać certyfikat główny przez --ca-file", de: "das Zertifikat des Mailservers ist nicht vertrauenswürdig oder gilt für einen anderen Host; der Betreiber kann mit --ca-file ein Stammzertifikat hinzufügen"}
"the mail server's reply was malformed, refused or cut short": {pl: "odpowiedź serwera poczty była błędna, odmowna lub urwana", de: "die Antwort des Mailservers war fehlerhaft, ablehnend oder unvollständig"}
"the mailbox has no credential; give a password, or sign in with OAuth": {pl: "skrzynka nie ma danych logowania; podaj hasło lub zaloguj się przez OAuth", de: "das Postfach hat keine Zugangsdaten; geben Sie ein Passwort an oder melden Sie sich mit OAuth an"}
"the mailbox's token was not refreshed: %s": {pl: "token skrzynki nie został odświeżony: %s", de: "das Token des Postfachs wurde nicht erneuert: %s"}
"the message is malformed, and nothing of it can be read": {pl: "wiadomość jest uszkodzona i nic nie da się z niej odczytać", de: "die Nachricht ist fehlerhaft, und nichts davon ist lesbar"}
"the provider has ended the mailbox's OAuth sign-in; sign in again": {pl: "dostawca zakończył logowanie OAuth skrzynki; zaloguj się ponownie", de: "der Anbieter hat die OAuth-Anmeldung des Postfachs beendet; melden Sie sich neu an"}
"the published version of %s has no model, so no event can run it": {pl: "opublikowana wersja agenta %s nie ma modelu, więc żadne zdarzenie go nie uruchomi", de: "die veröffentlichte Version von %s hat kein Modell, daher kann kein Ereignis sie ausführen"}
"the tokens of %s are not for %s": {pl: "tokeny od %s nie są przeznaczone dla %s", de: "die Tokens von %s sind nicht für %s bestimmt"}
"the trigger is paused, so its mailbox is not read": {pl: "wyzwalacz jest wstrzymany, więc jego skrzynka nie jest czytana", de: "der Auslöser ist pausiert, daher wird sein Postfach nicht gelesen"}
"the trigger was changed just now; look at it again": {pl: "wyzwalacz został właśnie zmieniony; spójrz na niego ponownie", de: "der Auslöser wurde gerade geändert; sehen Sie ihn sich erneut an"}
"the trigger's creator can no longer manage triggers or run its agent; take it over to run it with your own rights": {pl: "osoba, która utworzyła wyzwalacz, nie może już zarządzać wyzwalaczami albo uruchamiać jego agenta; przejmij go, aby działał z twoimi uprawnieniami", de: "wer den Auslöser angelegt hat, darf keine Auslöser mehr verwalten oder seinen Agenten nicht mehr ausführen; übernehmen Sie ihn, damit er mit Ihren Rechten läuft"}
"the trigger's queue is full, so new mail waits on the server": {pl: "kolejka wyzwalacza jest pełna, więc nowa poczta czeka na serwerze", de: "die Warteschlange des Auslösers ist voll, daher wartet neue Post auf dem Server"}
"the trigger's queue is full; send this again once runs have ended": {pl: "kolejka wyzwalacza jest pełna; wyślij to ponownie, gdy uruchomienia się zakończą", de: "die Warteschlange des Auslösers ist voll; senden Sie dies erneut, sobald Läufe beendet sind"}
"there is no such trigger": {pl: "nie ma takiego wyzwalacza", de: "diesen Auslöser gibt es nicht"}
"this connection is neither to GitHub's own MCP server nor to its REST API": {pl: "to połączenie nie prowadzi ani do serwera MCP GitHuba, ani do jego REST API", de: "diese Verbindung führt weder zum MCP-Server von GitHub noch zu dessen REST-API"}
"this is not the next_cursor of a page": {pl: "to nie jest next_cursor żadnej strony", de: "das ist nicht der next_cursor einer Seite"}
"this mail account is being read just now; try again in a moment": {pl: "to konto pocztowe jest właśnie czytane; spróbuj za chwilę", de: "dieses Mailkonto wird gerade gelesen; versuchen Sie es gleich noch einmal"}
"this trigger has no GitHub hook": {pl: "ten wyzwalacz nie ma webhooka na GitHubie", de: "dieser Auslöser hat keinen GitHub-Hook"}
"write a repository as owner/name": {pl: "podaj repozytorium jako właściciel/nazwa", de: "schreiben Sie ein Repository als Besitzer/Name"}
"write only the mail server's name, such as imap.example.com, with no scheme or port": {pl: "podaj samą nazwę serwera poczty, np. imap.example.com, bez schematu i portu", de: "schreiben Sie nur den Namen des Mailservers, etwa imap.example.com, ohne Schema und Port"}
