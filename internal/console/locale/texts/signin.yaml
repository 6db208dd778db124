"An admin made this link, so using it removes your own accounts and the keys that act as you. You can add them again.": {pl: "Ten link pochodzi od administratora, więc jego użycie usunie Twoje własne konta i klucze działające w Twoim imieniu. Możesz dodać je ponownie.", de: "Dieser Link stammt von einem Admin. Wenn Sie ihn verwenden, werden Ihre eigenen Konten und die Schlüssel entfernt, die in Ihrem Namen handeln. Sie können sie danach neu anlegen."}
"Ask an admin for a reset link. Whoever runs Jackfield can also make one, on its machine:": {pl: "Poproś administratora o link do zmiany hasła. Osoba utrzymująca Jackfielda może go też utworzyć na jego serwerze:", de: "Bitten Sie einen Admin um einen Link zum Zurücksetzen. Wer Jackfield betreibt, kann ihn auch auf dessen Rechner erzeugen:"}
"At least 12 characters. A few words make a good one.": {pl: "Co najmniej 12 znaków. Dobrze sprawdza się kilka słów.", de: "Mindestens 12 Zeichen. Mehrere Wörter eignen sich gut."}
"Checking your link…": {pl: "Sprawdzanie linku…", de: "Ihr Link wird geprüft…"}
"Choose a new password": {pl: "Wybierz nowe hasło", de: "Neues Passwort wählen"}
"Email": {pl: "E-mail", de: "E-Mail"}
"Forgot your password?": {pl: "Nie pamiętasz hasła?", de: "Passwort vergessen?"}
"Invited by %s, with the role %s.": {pl: "Zaprasza Cię %s. Twoja rola: %s.", de: "Eingeladen von %s, mit der Rolle %s."}
"It has been used, has expired, or is from an earlier start. Until the owner has a password, each start prints a new one.": {pl: "Został użyty, wygasł albo pochodzi z wcześniejszego uruchomienia. Dopóki właściciel nie ma hasła, każde uruchomienie wypisuje nowy.", de: "Er wurde verwendet, ist abgelaufen oder stammt von einem früheren Start. Solange der Eigentümer kein Passwort hat, gibt jeder Start einen neuen aus."}
"It has been used, has expired, or was withdrawn. Ask whoever sent it for a new one.": {pl: "Został użyty, wygasł albo go wycofano. Poproś nadawcę o nowy.", de: "Er wurde verwendet, ist abgelaufen oder wurde zurückgezogen. Bitten Sie den Absender um einen neuen."}
"Join": {pl: "Dołącz", de: "Beitreten"}
"Join %s": {pl: "Dołącz do organizacji %s", de: "%s beitreten"}
"New password": {pl: "Nowe hasło", de: "Neues Passwort"}
"Nobody has a password yet. Open the setup link that Jackfield printed when it started.": {pl: "Nikt nie ma jeszcze hasła. Otwórz link konfiguracyjny, który Jackfield wypisał przy uruchomieniu.", de: "Noch hat niemand ein Passwort. Öffnen Sie den Einrichtungslink, den Jackfield beim Start ausgegeben hat."}
"Open the console": {pl: "Otwórz konsolę", de: "Konsole öffnen"}
"Password": {pl: "Hasło", de: "Passwort"}
"Set password": {pl: "Ustaw hasło", de: "Passwort festlegen"}
"Set up Jackfield": {pl: "Skonfiguruj Jackfielda", de: "Jackfield einrichten"}
"The console needs JavaScript.": {pl: "Konsola wymaga JavaScriptu.", de: "Die Konsole benötigt JavaScript."}
"This link no longer works": {pl: "Ten link już nie działa", de: "Dieser Link gilt nicht mehr"}
"This signs you out on every other device.": {pl: "Na pozostałych urządzeniach nastąpi wylogowanie.", de: "Auf allen anderen Geräten werden Sie abgemeldet."}
"Welcome": {pl: "Witaj", de: "Willkommen"}
"You are in another organization here already. If you sign in without a password, do so first and open this link again.": {pl: "Należysz tu już do innej organizacji. Jeśli logujesz się bez hasła, zrób to najpierw i otwórz ten link ponownie.", de: "Sie gehören hier bereits einer anderen Organisation an. Wenn Sie sich ohne Passwort anmelden, tun Sie das zuerst und öffnen Sie diesen Link erneut."}
"You are signed out.": {pl: "Wylogowano.", de: "Sie sind abgemeldet."}
"You have joined.": {pl: "Należysz już do organizacji.", de: "Sie sind beigetreten."}
"You will be its owner. You can invite others afterwards.": {pl: "Otrzymasz rolę właściciela. Potem możesz zaprosić innych.", de: "Sie werden Eigentümer und können danach andere einladen."}
"Your name": {pl: "Imię i nazwisko", de: "Ihr Name"}
"Your password": {pl: "Twoje hasło", de: "Ihr Passwort"}
"Your password is set.": {pl: "Hasło zostało ustawione.", de: "Ihr Passwort ist festgelegt."}
