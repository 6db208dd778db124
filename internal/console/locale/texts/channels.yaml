"%s could not be reached: %s": {pl: "nie udało się połączyć z usługą %s: %s", de: "%s war nicht erreichbar: %s"}
"%s has no app-level token": {pl: "%s nie ma tokenu aplikacji", de: "%s hat kein App-Token"}
"%s has workspaces, and needs no group to stand for one": {pl: "%s ma obszary robocze i nie potrzebuje grupy w ich miejsce", de: "%s hat Workspaces und braucht keine Gruppe als Ersatz"}
"%s in %s as %s": {pl: "%s w %s jako %s", de: "%s in %s als %s"}
"%s in %s": {pl: "%s w %s", de: "%s in %s"}
"%s refused: %s": {pl: "%s odmawia: %s", de: "%s hat abgelehnt: %s"}
"%s, %s asks to use the model. Allow or refuse that here:": {pl: "%s, %s prosi o użycie modelu. Zezwól lub odmów tutaj:", de: "%s, %s möchte das Modell nutzen. Erlauben oder verweigern Sie das hier:"}
"%s, %s has a question for you. Answer it here:": {pl: "%s, %s ma do Ciebie pytanie. Odpowiedz tutaj:", de: "%s, %s hat eine Frage an Sie. Antworten Sie hier:"}
"%s, %s needs you to open a page. You will find it here:": {pl: "%s, %s prosi o otwarcie strony. Znajdziesz ją tutaj:", de: "%s, %s bittet Sie, eine Seite zu öffnen. Sie finden sie hier:"}
"%s, connect your %s account here, and I will go on by myself:": {pl: "%s, połącz tutaj swoje konto %s, a potem będę kontynuować:", de: "%s, verbinden Sie hier Ihr %s-Konto, dann mache ich von selbst weiter:"}
"A bot needs a published agent that has a model.": {pl: "Bot potrzebuje opublikowanego agenta z modelem.", de: "Ein Bot braucht einen veröffentlichten Agenten mit einem Modell."}
"A call waits for approval. I have sent it to %s privately.": {pl: "Wywołanie czeka na zatwierdzenie. Trafiło prywatnie do: %s.", de: "Ein Aufruf wartet auf Freigabe. Ich habe ihn privat an %s gesendet."}
"A linked account acts as you: it uses your own accounts, and decides approvals.": {pl: "Powiązane konto działa jako Ty: używa Twoich kont i decyduje o zatwierdzeniach.", de: "Ein verknüpftes Konto handelt als Sie: Es nutzt Ihre Konten und entscheidet über Freigaben."}
"Add the bot to each group in which it is to answer.": {pl: "Dodaj bota do każdej grupy, w której ma odpowiadać.", de: "Fügen Sie den Bot jeder Gruppe hinzu, in der er antworten soll."}
"Answer in the thread even after using a personal account": {pl: "Odpowiadaj w wątku także po użyciu konta osobistego", de: "Auch nach Nutzung eines persönlichen Kontos im Thread antworten"}
"Anyone else is told to link their account.": {pl: "Pozostali dostają prośbę o powiązanie konta.", de: "Alle anderen werden gebeten, ihr Konto zu verknüpfen."}
"App-level token": {pl: "Token aplikacji", de: "App-Token"}
"Approval needed: %s": {pl: "Potrzebne zatwierdzenie: %s", de: "Freigabe nötig: %s"}
"Approved by %s: %s": {pl: "Zatwierdzone przez %s: %s", de: "Freigegeben von %s: %s"}
"Bot token": {pl: "Token bota", de: "Bot-Token"}
"Bots that answer as an agent. They need no public address.": {pl: "Boty, które odpowiadają jako agent. Nie potrzebują publicznego adresu.", de: "Bots, die als Agent antworten. Sie brauchen keine öffentliche Adresse."}
"Channels": {pl: "Kanały", de: "Kanäle"}
"Checking the tokens…": {pl: "Sprawdzanie tokenów…", de: "Tokens werden geprüft…"}
"Connect one, and people can ask an agent by direct message or by mentioning it.": {pl: "Połącz bota, a ludzie zapytają agenta w wiadomości prywatnej albo przez wzmiankę.", de: "Verbinden Sie einen, dann lässt sich ein Agent per Direktnachricht oder Erwähnung fragen."}
"Connecting…": {pl: "Łączenie…", de: "Verbindung wird aufgebaut…"}
"Copy the token that it gives you. No other program may use this bot.": {pl: "Skopiuj otrzymany token. Żaden inny program nie może używać tego bota.", de: "Kopieren Sie das Token, das er Ihnen gibt. Kein anderes Programm darf diesen Bot nutzen."}
"Create an app from this manifest, and name it as you like.": {pl: "Utwórz aplikację z tego manifestu i nazwij ją dowolnie.", de: "Erstellen Sie aus diesem Manifest eine App und benennen Sie sie nach Wunsch."}
"Denied by %s: %s": {pl: "Odrzucone przez %s: %s", de: "Abgelehnt von %s: %s"}
"For groups, send /setprivacy and choose Disable, or the bot hears no mentions.": {pl: "Dla grup wyślij /setprivacy i wybierz Disable, inaczej bot nie usłyszy wzmianek.", de: "Senden Sie für Gruppen /setprivacy und wählen Sie Disable, sonst hört der Bot keine Erwähnungen."}
"Get a code here, and send it to your organization's bot in Slack or Telegram.": {pl: "Pobierz tu kod i wyślij go do bota swojej organizacji w Slacku lub Telegramie.", de: "Holen Sie hier einen Code und senden Sie ihn in Slack oder Telegram an den Bot Ihrer Organisation."}
"Give it an agent": {pl: "Przypisz mu agenta", de: "Agenten zuweisen"}
"Give it to nobody else: whoever sends it acts as you.": {pl: "Nie dawaj go nikomu: kto go wyśle, działa jako Ty.", de: "Geben Sie es niemandem sonst: Wer es sendet, handelt als Sie."}
"Group ID": {pl: "Identyfikator grupy", de: "Gruppen-ID"}
"I can only read text. Write what you would like.": {pl: "Czytam tylko tekst. Napisz, czego potrzebujesz.", de: "Ich kann nur Text lesen. Schreiben Sie, was Sie möchten."}
"I cannot answer: %s.": {pl: "Nie mogę odpowiedzieć: %s.", de: "Ich kann nicht antworten: %s."}
"I cannot answer: this month's budget is used up.": {pl: "Nie mogę odpowiedzieć: budżet na ten miesiąc jest wyczerpany.", de: "Ich kann nicht antworten: Das Budget dieses Monats ist aufgebraucht."}
"I cannot go on with this: the access with which it began has ended.": {pl: "Nie mogę kontynuować: dostęp, z którym to zaczęto, wygasł.", de: "Ich kann damit nicht fortfahren: Der Zugang, mit dem es begann, ist beendet."}
"I could not finish this answer.": {pl: "Nie udało się dokończyć tej odpowiedzi.", de: "Ich konnte diese Antwort nicht beenden."}
"I have finished, and have nothing to add.": {pl: "Gotowe, nie mam nic do dodania.", de: "Ich bin fertig und habe nichts hinzuzufügen."}
"I have stopped: nobody answered in time.": {pl: "Przerywam: nikt nie odpowiedział na czas.", de: "Ich habe aufgehört: Niemand hat rechtzeitig geantwortet."}
"I have stopped: the run was cancelled.": {pl: "Przerywam: uruchomienie anulowano.", de: "Ich habe aufgehört: Der Lauf wurde abgebrochen."}
"Invite the bot to each Slack channel in which it is to answer.": {pl: "Zaproś bota na każdy kanał Slacka, na którym ma odpowiadać.", de: "Laden Sie den Bot in jeden Slack-Channel ein, in dem er antworten soll."}
"Its arguments are too long to show here. Read them, and approve, in the console.": {pl: "Argumenty są za długie, by je tu pokazać. Przeczytaj je i zatwierdź w konsoli.", de: "Die Argumente sind zu lang, um sie hier zu zeigen. Lesen Sie sie in der Konsole und geben Sie dort frei."}
"Its members are the workspace. Make the bot an admin there, so that it can look them up.": {pl: "Jej członkowie tworzą obszar roboczy. Nadaj tam botowi rolę administratora, aby mógł ich sprawdzać.", de: "Ihre Mitglieder bilden den Workspace. Machen Sie den Bot dort zum Admin, damit er sie nachschlagen kann."}
"Last error": {pl: "Ostatni błąd", de: "Letzter Fehler"}
"Link an account": {pl: "Powiąż konto", de: "Konto verknüpfen"}
"Linked members always act as themselves, with their own accounts.": {pl: "Powiązani członkowie zawsze działają jako oni sami, z własnymi kontami.", de: "Verknüpfte Mitglieder handeln immer als sie selbst, mit ihren eigenen Konten."}
"Linked members only": {pl: "Tylko powiązani członkowie", de: "Nur verknüpfte Mitglieder"}
"Make the bot": {pl: "Utwórz bota", de: "Bot erstellen"}
"Members and visitors": {pl: "Członkowie i goście", de: "Mitglieder und Besucher"}
"No agent to connect": {pl: "Brak agenta do połączenia", de: "Kein Agent zum Verbinden"}
"No bots yet": {pl: "Nie ma jeszcze botów", de: "Noch keine Bots"}
"No linked accounts": {pl: "Brak powiązanych kont", de: "Keine verknüpften Konten"}
"No longer waiting: %s": {pl: "Już nie czeka: %s", de: "Wartet nicht mehr: %s"}
"Otherwise such an answer goes to its author by direct message.": {pl: "W przeciwnym razie taka odpowiedź trafia do autora w wiadomości prywatnej.", de: "Sonst geht eine solche Antwort per Direktnachricht an die fragende Person."}
"Replace tokens": {pl: "Zmień tokeny", de: "Tokens ersetzen"}
"Send /newbot to BotFather, and answer its questions.": {pl: "Wyślij /newbot do BotFathera i odpowiedz na pytania.", de: "Senden Sie /newbot an den BotFather und beantworten Sie seine Fragen."}
"Send this to the bot in a direct message. It works once, for ten minutes.": {pl: "Wyślij to botowi w wiadomości prywatnej. Działa raz, przez dziesięć minut.", de: "Senden Sie dies dem Bot als Direktnachricht. Es gilt einmal, zehn Minuten lang."}
"Service": {pl: "Usługa", de: "Dienst"}
"Slack and Telegram": {pl: "Slack i Telegram", de: "Slack und Telegram"}
"Slack": {pl: "Slack", de: "Slack"}
"Sponsor": {pl: "Opiekun", de: "Pate"}
"Telegram": {pl: "Telegram", de: "Telegram"}
"The account is unlinked.": {pl: "Konto zostało odłączone.", de: "Die Verknüpfung ist aufgehoben."}
"The answer draws on an account of %s, so I have sent it to them privately.": {pl: "Odpowiedź korzysta z konta osoby %s, więc trafiła do niej prywatnie.", de: "Die Antwort nutzt ein Konto von %s, daher habe ich sie privat gesendet."}
"The answer was cut off at the model's limit.": {pl: "Odpowiedź została ucięta na limicie modelu.", de: "Die Antwort wurde an der Grenze des Modells abgeschnitten."}
"The channel is deleted.": {pl: "Kanał został usunięty.", de: "Der Kanal ist gelöscht."}
"The rest of this answer is too long for a chat.": {pl: "Reszta tej odpowiedzi jest za długa na czat.", de: "Der Rest dieser Antwort ist zu lang für einen Chat."}
"The runs of unlinked people are made in this member's name.": {pl: "Uruchomienia niepowiązanych osób odbywają się w imieniu tego członka.", de: "Die Läufe nicht verknüpfter Personen erfolgen im Namen dieses Mitglieds."}
"The whole workspace": {pl: "Cały obszar roboczy", de: "Der ganze Workspace"}
"They must be this bot's. An empty field keeps its token.": {pl: "Muszą należeć do tego bota. Puste pole zachowuje token.", de: "Sie müssen zu diesem Bot gehören. Ein leeres Feld behält sein Token."}
"This account is linked to %s. You can unlink it here:": {pl: "To konto jest powiązane z: %s. Odłączysz je tutaj:", de: "Dieses Konto ist mit %s verknüpft. Hier können Sie das aufheben:"}
"This account is now linked to %s.": {pl: "To konto jest teraz powiązane z: %s.", de: "Dieses Konto ist jetzt mit %s verknüpft."}
"This call cannot be decided here, or no longer.": {pl: "O tym wywołaniu nie można tu (już) zdecydować.", de: "Über diesen Aufruf lässt sich hier nicht oder nicht mehr entscheiden."}
"This call no longer waits.": {pl: "To wywołanie już nie czeka.", de: "Dieser Aufruf wartet nicht mehr."}
"This code is wrong, used or expired. Get another here:": {pl: "Ten kod jest błędny, użyty albo wygasł. Nowy pobierzesz tutaj:", de: "Dieser Code ist falsch, verbraucht oder abgelaufen. Hier gibt es einen neuen:"}
"This message is too long for me to read.": {pl: "Ta wiadomość jest dla mnie za długa.", de: "Diese Nachricht ist mir zu lang."}
"To link this account, get a code on this page, and send me /link and the code:": {pl: "Aby powiązać to konto, pobierz kod na tej stronie i wyślij mi /link z kodem:", de: "Holen Sie zum Verknüpfen auf dieser Seite einen Code und senden Sie mir /link mit dem Code:"}
"Too many codes were wrong. Try again in a few minutes.": {pl: "Zbyt wiele błędnych kodów. Spróbuj ponownie za kilka minut.", de: "Zu viele Codes waren falsch. Versuchen Sie es in einigen Minuten erneut."}
"Under Basic Information, generate an app-level token with the scope connections:write.": {pl: "W Basic Information wygeneruj token aplikacji z zakresem connections:write.", de: "Erzeugen Sie unter Basic Information ein App-Token mit dem Scope connections:write."}
"Under Install App, install it in your workspace, and copy the bot token.": {pl: "W Install App zainstaluj ją w obszarze roboczym i skopiuj token bota.", de: "Installieren Sie sie unter Install App in Ihrem Workspace und kopieren Sie das Bot-Token."}
"Unlink %s? It stops acting as you at once.": {pl: "Odłączyć %s? Od razu przestanie działać jako Ty.", de: "Verknüpfung mit %s aufheben? Das Konto handelt sofort nicht mehr als Sie."}
"Unlink": {pl: "Odłącz", de: "Verknüpfung aufheben"}
"Unlinked people get the model without tools, at your organization's cost.": {pl: "Niepowiązane osoby dostają model bez narzędzi, na koszt organizacji.", de: "Nicht verknüpfte Personen erhalten das Modell ohne Tools, auf Kosten Ihrer Organisation."}
"Unlinked people in it also get the organization's accounts, with your rights. Guests stay visitors.": {pl: "Niepowiązane osoby w nim dostają też konta organizacji, z Twoimi uprawnieniami. Goście pozostają gośćmi.", de: "Nicht verknüpfte Personen darin erhalten auch die Konten der Organisation, mit Ihren Rechten. Gäste bleiben Besucher."}
"Who may talk to it?": {pl: "Kto może z nim rozmawiać?", de: "Wer darf mit ihm sprechen?"}
"You are writing faster than I can answer, so I am leaving out your messages for a moment.": {pl: "Piszesz szybciej, niż mogę odpowiadać, więc przez chwilę pomijam Twoje wiadomości.", de: "Sie schreiben schneller, als ich antworten kann, daher übergehe ich Ihre Nachrichten kurz."}
"You cannot decide this call: %s.": {pl: "Nie możesz zdecydować o tym wywołaniu: %s.", de: "Sie können über diesen Aufruf nicht entscheiden: %s."}
"You may not decide this call.": {pl: "Nie możesz decydować o tym wywołaniu.", de: "Sie dürfen über diesen Aufruf nicht entscheiden."}
"Your chat accounts": {pl: "Twoje konta w komunikatorach", de: "Ihre Chat-Konten"}
"Your earlier message is still waiting for someone. I will answer this one after it.": {pl: "Twoja wcześniejsza wiadomość wciąż na kogoś czeka. Na tę odpowiem po niej.", de: "Ihre frühere Nachricht wartet noch auf jemanden. Diese beantworte ich danach."}
"Your next message begins a new conversation.": {pl: "Następna wiadomość zacznie nową rozmowę.", de: "Ihre nächste Nachricht beginnt eine neue Unterhaltung."}
"an organization has at most %d channels; delete one first": {pl: "limit kanałów organizacji to %d; najpierw usuń jeden", de: "eine Organisation hat höchstens %d Kanäle; löschen Sie zuerst einen"}
"give the id of the group whose members are the workspace, such as -1001234567890": {pl: "podaj identyfikator grupy, której członkowie tworzą obszar roboczy, np. -1001234567890", de: "geben Sie die ID der Gruppe an, deren Mitglieder den Workspace bilden, etwa -1001234567890"}
"its sponsor has left, so it now answers only linked members": {pl: "jego opiekun odszedł, więc odpowiada teraz tylko powiązanym członkom", de: "sein Pate ist ausgeschieden, daher antwortet er nur noch verknüpften Mitgliedern"}
"its stored tokens cannot be read; give it new ones": {pl: "nie da się odczytać zapisanych tokenów; podaj nowe", de: "die gespeicherten Tokens sind nicht lesbar; geben Sie neue an"}
"paste the token alone, without quotes or spaces": {pl: "wklej sam token, bez cudzysłowów i spacji", de: "fügen Sie nur das Token ein, ohne Anführungs- oder Leerzeichen"}
"the audience is members, visitors or workspace": {pl: "odbiorcy to members, visitors albo workspace", de: "die Zielgruppe ist members, visitors oder workspace"}
"the published version of %s has no model, so it cannot chat": {pl: "opublikowana wersja agenta %s nie ma modelu, więc nie może rozmawiać", de: "die veröffentlichte Version von %s hat kein Modell und kann daher nicht chatten"}
"the service is slack or telegram": {pl: "usługa to slack albo telegram", de: "der Dienst ist slack oder telegram"}
"there is no such channel": {pl: "nie ma takiego kanału", de: "diesen Kanal gibt es nicht"}
"there is no such chat account": {pl: "nie ma takiego konta w komunikatorze", de: "dieses Chat-Konto gibt es nicht"}
"there is no such code": {pl: "nie ma takiego kodu", de: "diesen Code gibt es nicht"}
"this bot has a channel already; make another bot for another agent": {pl: "ten bot ma już kanał; dla innego agenta utwórz innego bota", de: "dieser Bot hat schon einen Kanal; erstellen Sie für einen anderen Agenten einen weiteren Bot"}
"this is the token of another bot; give that one a channel of its own": {pl: "to token innego bota; utwórz dla niego osobny kanał", de: "dies ist das Token eines anderen Bots; geben Sie ihm einen eigenen Kanal"}
