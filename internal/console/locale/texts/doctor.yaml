"%s does not reach Jackfield, so some hosts cannot sign in": {pl: "%s nie dociera do Jackfield, więc niektóre hosty nie mogą się zalogować", de: "%s erreicht Jackfield nicht, daher können sich manche Hosts nicht anmelden"}
"Add its address to --trusted-proxies.": {pl: "Dodaj jego adres do --trusted-proxies.", de: "Nehmen Sie seine Adresse in --trusted-proxies auf."}
"Back it up, and restore it into a database whose encoding is UTF8.": {pl: "Zrób kopię i przywróć ją do bazy z kodowaniem UTF8.", de: "Sichern Sie sie, und stellen Sie sie in einer Datenbank mit der Kodierung UTF8 wieder her."}
"Certificate": {pl: "Certyfikat", de: "Zertifikat"}
"Check --database-url and that PostgreSQL runs, or that this user may read and write --data.": {pl: "Sprawdź --database-url i czy PostgreSQL działa, albo czy ten użytkownik może czytać i zapisywać --data.", de: "Prüfen Sie --database-url und ob PostgreSQL läuft, oder ob dieser Benutzer --data lesen und schreiben darf."}
"Check its key, address and name under Settings, or with jackfield models update.": {pl: "Sprawdź jego klucz, adres i nazwę w Ustawieniach albo przez jackfield models update.", de: "Prüfen Sie Schlüssel, Adresse und Namen in den Einstellungen oder mit jackfield models update."}
"Check that it runs, and its address and credential. Its page, or jackfield connections get, has the details.": {pl: "Sprawdź, czy działa, oraz jego adres i dane dostępu. Szczegóły są na jego stronie i w jackfield connections get.", de: "Prüfen Sie, ob er läuft, sowie seine Adresse und Zugangsdaten. Einzelheiten zeigt seine Seite oder jackfield connections get."}
"Check the name, the certificate and the proxy, or correct --public-url.": {pl: "Sprawdź nazwę, certyfikat i proxy albo popraw --public-url.", de: "Prüfen Sie den Namen, das Zertifikat und den Proxy, oder korrigieren Sie --public-url."}
"Checking…": {pl: "Sprawdzanie…", de: "Wird geprüft…"}
"Checks the database, the master key, the way to Jackfield, and this organization's servers and models. Each model is sent a few words.": {pl: "Sprawdza bazę danych, klucz główny, drogę do Jackfield oraz serwery i modele tej organizacji. Każdy model dostaje kilka słów.", de: "Prüft die Datenbank, den Hauptschlüssel, den Weg zu Jackfield sowie die Server und Modelle dieser Organisation. Jedes Modell erhält ein paar Wörter."}
"Correct it, or unset it and let the first start make one.": {pl: "Popraw go albo usuń, a pierwsze uruchomienie utworzy nowy.", de: "Korrigieren Sie ihn, oder entfernen Sie ihn, damit der erste Start einen erzeugt."}
"Database": {pl: "Baza danych", de: "Datenbank"}
"Doctor": {pl: "Diagnostyka", de: "Diagnose"}
"Finish the upgrade, so that all replicas run one release.": {pl: "Dokończ aktualizację, aby wszystkie repliki miały to samo wydanie.", de: "Schließen Sie das Upgrade ab, damit alle Replikate dieselbe Version haben."}
"Free some space, and check that this user may write there.": {pl: "Zwolnij miejsce i sprawdź, czy ten użytkownik może tam zapisywać.", de: "Geben Sie Speicherplatz frei, und prüfen Sie, ob dieser Benutzer dort schreiben darf."}
"Free some space, or set --call-retention-days and --run-retention-days.": {pl: "Zwolnij miejsce albo ustaw --call-retention-days i --run-retention-days.", de: "Geben Sie Speicherplatz frei, oder setzen Sie --call-retention-days und --run-retention-days."}
"Give it a read timeout longer than --keep-alive.": {pl: "Ustaw w nim limit czasu odczytu dłuższy niż --keep-alive.", de: "Geben Sie ihm ein Lese-Timeout, das länger als --keep-alive ist."}
"Give the file the mode 0600.": {pl: "Nadaj plikowi uprawnienia 0600.", de: "Geben Sie der Datei die Rechte 0600."}
"Have it append its peer to X-Forwarded-For.": {pl: "Niech dopisuje adres klienta do X-Forwarded-For.", de: "Lassen Sie ihn seine Gegenstelle an X-Forwarded-For anhängen."}
"Have the proxy pass that header on.": {pl: "Niech proxy przekazuje ten nagłówek.", de: "Lassen Sie den Proxy diesen Header weitergeben."}
"Have the proxy send /.well-known/oauth-* to Jackfield too, outside the public URL's path.": {pl: "Niech proxy kieruje do Jackfield także /.well-known/oauth-*, poza ścieżką adresu publicznego.", de: "Lassen Sie den Proxy auch /.well-known/oauth-* außerhalb des Pfads der öffentlichen URL an Jackfield senden."}
"Have the proxy send everything below this address to Jackfield, or correct --public-url.": {pl: "Niech proxy kieruje do Jackfield wszystko pod tym adresem, albo popraw --public-url.", de: "Lassen Sie den Proxy alles unterhalb dieser Adresse an Jackfield senden, oder korrigieren Sie --public-url."}
"If Jackfield does not start, run jackfield doctor on its machine.": {pl: "Jeśli Jackfield się nie uruchamia, wykonaj jackfield doctor na jego maszynie.", de: "Wenn Jackfield nicht startet, führen Sie auf seinem Rechner jackfield doctor aus."}
"Jackfield does not take this host for its own": {pl: "Jackfield nie uznaje tego hosta za własny", de: "Jackfield erkennt diesen Host nicht als seinen an"}
"Jackfield tells people and hosts to use %s": {pl: "Jackfield podaje ludziom i hostom adres %s", de: "Jackfield nennt Personen und Hosts die Adresse %s"}
"Keep every machine's clock set, with NTP for example: claims and expiries depend on it.": {pl: "Synchronizuj zegary wszystkich maszyn, np. przez NTP: zależą od nich blokady i terminy ważności.", de: "Halten Sie die Uhren aller Rechner synchron, etwa mit NTP: Sperren und Ablauffristen hängen davon ab."}
"Let replicas reach each other's --peer-listen address, and give that a fixed port if a firewall is between them.": {pl: "Pozwól replikom łączyć się ze sobą pod adresem --peer-listen, a jeśli dzieli je zapora, ustal jego port.", de: "Lassen Sie Replikate einander unter ihrer Adresse --peer-listen erreichen, und legen Sie deren Port fest, wenn eine Firewall dazwischen steht."}
"Master key": {pl: "Klucz główny", de: "Hauptschlüssel"}
"No check failed.": {pl: "Żaden test nie wykazał błędu.", de: "Keine Prüfung ist fehlgeschlagen."}
"Nothing has been checked yet": {pl: "Jeszcze niczego nie sprawdzono", de: "Noch wurde nichts geprüft"}
"Passed": {pl: "W porządku", de: "Bestanden"}
"Point --database-url at the primary.": {pl: "Wskaż w --database-url serwer główny.", de: "Richten Sie --database-url auf den Primärserver."}
"PostgreSQL takes no writes at this address": {pl: "PostgreSQL nie przyjmuje zapisów pod tym adresem", de: "PostgreSQL nimmt unter dieser Adresse keine Schreibzugriffe an"}
"Proxy": {pl: "Proxy", de: "Proxy"}
"Public URL": {pl: "Adres publiczny", de: "Öffentliche URL"}
"Put back the key that the database was made with, before Jackfield next starts. Without it, no secret opens.": {pl: "Przed następnym uruchomieniem Jackfield przywróć klucz, z którym utworzono bazę. Bez niego nie otworzy się żaden sekret.", de: "Stellen Sie vor dem nächsten Start von Jackfield den Schlüssel wieder her, mit dem die Datenbank angelegt wurde. Ohne ihn öffnet sich kein Geheimnis."}
"Renew it. Jackfield takes up new files by itself; with --acme, its log says why renewal fails.": {pl: "Odnów go. Jackfield sam wczytuje nowe pliki; przy --acme jego log mówi, czemu odnowienie się nie udaje.", de: "Erneuern Sie es. Jackfield übernimmt neue Dateien von selbst; bei --acme nennt sein Protokoll den Grund für das Scheitern."}
"Replica": {pl: "Replika", de: "Replikat"}
"Run jackfield db backup first: the earlier release cannot open it afterwards.": {pl: "Najpierw wykonaj jackfield db backup: wcześniejsze wydanie już jej potem nie otworzy.", de: "Führen Sie zuerst jackfield db backup aus: Die frühere Version kann sie danach nicht mehr öffnen."}
"Run the checks": {pl: "Uruchom testy", de: "Prüfung starten"}
"Run the newer release, or restore a backup from before the upgrade.": {pl: "Uruchom nowsze wydanie albo przywróć kopię sprzed aktualizacji.", de: "Starten Sie die neuere Version, oder stellen Sie eine Sicherung von vor dem Upgrade wieder her."}
"Set --public-url to this address, and have the proxy pass the Host header on.": {pl: "Ustaw ten adres w --public-url, a proxy niech przekazuje nagłówek Host.", de: "Setzen Sie --public-url auf diese Adresse, und lassen Sie den Proxy den Host-Header weitergeben."}
"Sign in on its page, or with jackfield connections authorize.": {pl: "Zaloguj się na jego stronie albo przez jackfield connections authorize.", de: "Melden Sie sich auf seiner Seite oder mit jackfield connections authorize an."}
"Some checks failed. Each says what to do.": {pl: "Niektóre testy wykazały błędy. Każdy mówi, co zrobić.", de: "Einige Prüfungen sind fehlgeschlagen. Jede sagt, was zu tun ist."}
"Start every replica with the same settings.": {pl: "Uruchom wszystkie repliki z tymi samymi ustawieniami.", de: "Starten Sie alle Replikate mit denselben Einstellungen."}
"Stop Jackfield, move the database away, and run jackfield db restore with your latest backup.": {pl: "Zatrzymaj Jackfield, przenieś bazę w inne miejsce i wykonaj jackfield db restore z najnowszą kopią.", de: "Beenden Sie Jackfield, verschieben Sie die Datenbank, und führen Sie jackfield db restore mit Ihrer neuesten Sicherung aus."}
"Streaming": {pl: "Strumienie", de: "Streaming"}
"The first start makes one. If you expected one here, check --data and --database-url.": {pl: "Powstanie przy pierwszym uruchomieniu. Jeśli powinna już tu być, sprawdź --data i --database-url.", de: "Der erste Start legt eine an. Falls Sie hier eine erwarten, prüfen Sie --data und --database-url."}
"They were changed in the database. Enter them again, or restore a backup.": {pl: "Zmieniono je w bazie danych. Wprowadź je ponownie albo przywróć kopię.", de: "Sie wurden in der Datenbank verändert. Geben Sie sie erneut ein, oder stellen Sie eine Sicherung wieder her."}
"Turn off its buffering and compression of text/event-stream; in nginx, set proxy_buffering off.": {pl: "Wyłącz w nim buforowanie i kompresję text/event-stream; w nginx ustaw proxy_buffering off.", de: "Schalten Sie dort Pufferung und Kompression für text/event-stream ab; setzen Sie in nginx proxy_buffering off."}
"Use --tls-cert or --acme, or put a proxy with TLS in front, and give --public-url https.": {pl: "Użyj --tls-cert lub --acme albo postaw z przodu proxy z TLS, a w --public-url podaj https.", de: "Verwenden Sie --tls-cert oder --acme oder einen vorgeschalteten Proxy mit TLS, und geben Sie --public-url mit https an."}
"Warning": {pl: "Ostrzeżenie", de: "Warnung"}
"a newer Jackfield wrote it (format %d; this one reads up to %d)": {pl: "zapisał ją nowszy Jackfield (format %d; ten czyta do %d)", de: "ein neueres Jackfield hat sie geschrieben (Format %d; dieses liest bis %d)"}
"a proxy ends streams early": {pl: "proxy przedwcześnie kończy strumienie", de: "ein Proxy beendet Streams vorzeitig"}
"a proxy holds events back until their stream ends, so progress, questions and chat replies come late or never": {pl: "proxy wstrzymuje zdarzenia do końca strumienia, więc postęp, pytania i odpowiedzi w czacie docierają późno albo wcale", de: "ein Proxy hält Ereignisse bis zum Ende ihres Streams zurück, daher kommen Fortschritt, Rückfragen und Chat-Antworten spät oder nie"}
"another Jackfield answers there, with another master key": {pl: "odpowiada tam inny Jackfield, z innym kluczem głównym", de: "dort antwortet ein anderes Jackfield mit einem anderen Hauptschlüssel"}
"it cannot be read: %s": {pl: "nie da się jej odczytać: %s", de: "sie lässt sich nicht lesen: %s"}
"it cannot be written: %s": {pl: "nie da się do niej zapisywać: %s", de: "sie lässt sich nicht schreiben: %s"}
"it does not answer: %s": {pl: "nie odpowiada: %s", de: "sie antwortet nicht: %s"}
"it expired on %s": {pl: "wygasł %s", de: "es ist am %s abgelaufen"}
"it expires on %s": {pl: "wygasa %s", de: "es läuft am %s ab"}
"it has an earlier release's format, and the next start will migrate it": {pl: "ma format wcześniejszego wydania, a następne uruchomienie ją zmigruje", de: "sie hat das Format einer früheren Version, und der nächste Start migriert sie"}
"it holds no install yet": {pl: "nie zawiera jeszcze instalacji", de: "sie enthält noch keine Installation"}
"it is damaged: %s": {pl: "jest uszkodzona: %s", de: "sie ist beschädigt: %s"}
"it runs version %s": {pl: "działa w wersji %s", de: "es läuft mit Version %s"}
"it waits for someone to sign in": {pl: "czeka, aż ktoś się zaloguje", de: "er wartet darauf, dass sich jemand anmeldet"}
"its clock and this machine's are %s apart": {pl: "jej zegar różni się od zegara tej maszyny o %s", de: "ihre Uhr weicht um %s von der dieses Rechners ab"}
"its disk has only %d MiB free": {pl: "na jej dysku zostało tylko %d MiB", de: "auf ihrem Datenträger sind nur %d MiB frei"}
"its encoding is %s": {pl: "jej kodowanie to %s", de: "ihre Kodierung ist %s"}
"its public URL is %s": {pl: "jej adres publiczny to %s", de: "seine öffentliche URL ist %s"}
"keys and passwords cross the network unencrypted": {pl: "klucze i hasła idą przez sieć bez szyfrowania", de: "Schlüssel und Passwörter gehen unverschlüsselt über das Netz"}
"other users of this machine may read it": {pl: "mogą go czytać inni użytkownicy tej maszyny", de: "andere Benutzer dieses Rechners dürfen ihn lesen"}
"replica %s cannot reach it: %s": {pl: "replika %s nie może się z nią połączyć: %s", de: "Replikat %s erreicht es nicht: %s"}
"some secrets do not open (%d), among them: %s": {pl: "niektóre sekrety się nie otwierają (%d), między innymi: %s", de: "einige Geheimnisse lassen sich nicht öffnen (%d), darunter: %s"}
"the Authorization header does not arrive, so no key works": {pl: "nagłówek Authorization nie dociera, więc żaden klucz nie działa", de: "der Authorization-Header kommt nicht an, daher funktioniert kein Schlüssel"}
"the answer (HTTP %d) is not Jackfield's": {pl: "odpowiedź (HTTP %d) nie pochodzi od Jackfield", de: "die Antwort (HTTP %d) stammt nicht von Jackfield"}
"the call log cannot be written, so calls that change things are refused": {pl: "nie da się zapisywać dziennika wywołań, więc wywołania, które coś zmieniają, są odrzucane", de: "das Aufrufprotokoll lässt sich nicht schreiben, daher werden ändernde Aufrufe abgelehnt"}
"the proxy at %s is not trusted, so all clients share one limit on attempts": {pl: "proxy pod adresem %s nie jest zaufane, więc wszyscy klienci dzielą jeden limit prób", de: "dem Proxy unter %s wird nicht vertraut, daher teilen sich alle Clients ein Limit für Versuche"}
"the proxy does not name its clients, so all share one limit on attempts": {pl: "proxy nie podaje adresów klientów, więc wszyscy dzielą jeden limit prób", de: "der Proxy nennt seine Clients nicht, daher teilen sich alle ein Limit für Versuche"}
