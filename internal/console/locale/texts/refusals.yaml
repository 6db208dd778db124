"%.60q is not the id of a use of this secret; its connection may have moved": {pl: "%.60q nie jest użyciem tego sekretu; połączenie mogło zmienić adres", de: "%.60q ist keine Verwendung dieses Geheimnisses; die Verbindung ist vielleicht umgezogen"}
"%s cannot be asked: %s": {pl: "nie można zapytać serwera %s: %s", de: "der Server %s kann nicht abgefragt werden: %s"}
"%s is a personal connection; bind its service with account personal, and each caller uses their own": {pl: "połączenie %s jest osobiste; wybierz własne konto każdej osoby w tej usłudze", de: "die Verbindung %s ist persönlich; wählen Sie für den Dienst das eigene Konto jeder Person"}
"%s is bound twice as a personal account; one binding covers all of a person's accounts": {pl: "usługę %s dodano dwa razy z kontem osobistym; jedna karta obejmuje wszystkie konta osoby", de: "der Dienst %s ist zweimal mit persönlichem Konto hinzugefügt; eine Karte umfasst alle Konten einer Person"}
"%s is bound twice": {pl: "serwer %s dodano dwa razy", de: "der Server %s ist zweimal hinzugefügt"}
"%s is in another organization already: accept with that person's key": {pl: "adres %s należy już do innej organizacji: przyjmij zaproszenie jako ta osoba", de: "die Adresse %s ist schon in einer anderen Organisation: Nehmen Sie als diese Person an"}
"%s is longer than %d KiB": {pl: "pole %s ma ponad %d KiB", de: "das Feld %s ist länger als %d KiB"}
"%s is not on the organization's list of hosts": {pl: "hosta %s nie ma na liście organizacji", de: "der Host %s steht nicht auf der Liste der Organisation"}
"%s must be one line of up to %d ASCII characters": {pl: "pole %s musi być jednym wierszem o długości do %d znaków ASCII", de: "das Feld %s muss eine Zeile mit höchstens %d ASCII-Zeichen sein"}
"%s must be one line of up to %d characters": {pl: "pole %s musi być jednym wierszem o długości do %d znaków", de: "das Feld %s muss eine Zeile mit höchstens %d Zeichen sein"}
"%s must be up to %d lower-case letters and digits, with single hyphens between them": {pl: "pole %s może mieć do %d małych liter i cyfr, rozdzielanych pojedynczymi łącznikami", de: "das Feld %s darf bis zu %d Kleinbuchstaben und Ziffern enthalten, mit einzelnen Bindestrichen dazwischen"}
"%s must not be empty": {pl: "pole %s nie może być puste", de: "das Feld %s darf nicht leer sein"}
"%s needs a subject_token": {pl: "typ %s wymaga subject_token", de: "für %s ist ein subject_token nötig"}
"%s takes whole names of tools, not patterns; null allows all": {pl: "pole %s przyjmuje pełne nazwy narzędzi, a nie wzorce; null zezwala na wszystkie", de: "das Feld %s nimmt ganze Toolnamen, keine Muster; null erlaubt alle"}
"Jackfield is stopping": {pl: "Jackfield kończy pracę", de: "Jackfield wird beendet"}
"Jackfield sets the parameter %s itself": {pl: "parametr %s Jackfield ustawia sam", de: "den Parameter %s setzt Jackfield selbst"}
"a bound connection is named %s too, so their tools would have one prefix; rename it": {pl: "dodane połączenie też nazywa się %s, więc narzędzia miałyby ten sam prefiks; zmień jego nazwę", de: "eine hinzugefügte Verbindung heißt auch %s, die Tools hätten also dasselbe Präfix; benennen Sie sie um"}
"a built-in role cannot be changed": {pl: "roli wbudowanej nie można zmienić", de: "eine eingebaute Rolle lässt sich nicht ändern"}
"a connection names at most %d secrets": {pl: "limit sekretów jednego połączenia to %d", de: "eine Verbindung nennt höchstens %d Geheimnisse"}
"a filter can compare only %s": {pl: "filtr może porównywać tylko %s", de: "ein Filter kann nur %s vergleichen"}
"a key cannot make one that outlasts it": {pl: "klucz nie może utworzyć klucza ważnego dłużej niż on sam", de: "ein Schlüssel kann keinen erstellen, der länger gilt als er selbst"}
"a key for one agent has no permission but %s": {pl: "klucz do jednego agenta ma tylko uprawnienie %s", de: "ein Schlüssel für einen Agenten hat nur das Recht %s"}
"a key is required: send the header Authorization: Bearer KEY": {pl: "wymagany jest klucz: wyślij nagłówek Authorization: Bearer KLUCZ", de: "ein Schlüssel ist nötig: Senden Sie den Header Authorization: Bearer SCHLÜSSEL"}
"a key that expires cannot invite: accepting gives a key that does not": {pl: "klucz, który wygasa, nie może zapraszać: przyjęcie zaproszenia daje klucz bezterminowy", de: "ein ablaufender Schlüssel darf nicht einladen: Die Annahme ergibt einen unbefristeten"}
"a key without act_as_me cannot make one with it": {pl: "klucz bez act_as_me nie może utworzyć klucza z tą opcją", de: "ein Schlüssel ohne act_as_me kann keinen damit erstellen"}
"a list has at most %d rules": {pl: "limit reguł na liście to %d", de: "eine Liste hat höchstens %d Regeln"}
"a mapping needs a role, a group, or both": {pl: "przypisanie wymaga roli, grupy albo obu", de: "eine Zuordnung braucht eine Rolle, eine Gruppe oder beides"}
"a password must have %d to %d characters": {pl: "hasło musi mieć od %d do %d znaków", de: "ein Passwort muss %d bis %d Zeichen haben"}
"a personal account is each caller's own, so it takes a catalog_key and no connection": {pl: "konto osobiste jest własne dla każdej osoby, więc wymaga catalog_key, a nie połączenia", de: "ein persönliches Konto gehört der aufrufenden Person und braucht daher einen catalog_key statt einer Verbindung"}
"a personal account needs a catalog_key": {pl: "konto osobiste wymaga catalog_key", de: "ein persönliches Konto braucht einen catalog_key"}
"a personal connection cannot be shared": {pl: "połączenia osobistego nie można udostępnić", de: "eine persönliche Verbindung lässt sich nicht freigeben"}
"a provider's addresses must start with https://": {pl: "adresy dostawcy muszą zaczynać się od https://", de: "die Adressen eines Anbieters müssen mit https:// beginnen"}
"a reason has at most %d characters": {pl: "limit znaków uzasadnienia to %d", de: "eine Begründung hat höchstens %d Zeichen"}
"a rule takes one whole name of a tool, or * for all; a condition can match part of a name": {pl: "reguła przyjmuje jedną pełną nazwę narzędzia albo * dla wszystkich; fragment nazwy dopasujesz warunkiem", de: "eine Regel nimmt einen ganzen Toolnamen oder * für alle; Teile eines Namens prüft eine Bedingung"}
"a rule's action is allow, ask or deny": {pl: "działanie reguły to allow, ask lub deny", de: "die Aktion einer Regel ist allow, ask oder deny"}
"a secret cannot be sent in the %s header": {pl: "sekretu nie można wysłać w nagłówku %s", de: "ein Geheimnis kann nicht im Header %s gesendet werden"}
"a secret's name is service:Header, such as github:Authorization; its value is filled in separately": {pl: "nazwa sekretu ma postać usługa:Nagłówek, np. github:Authorization; wartość wpisuje się osobno", de: "der Name eines Geheimnisses lautet Dienst:Header, etwa github:Authorization; der Wert wird separat eingetragen"}
"a thing has at most %d grants; use a group": {pl: "limit udostępnień jednej rzeczy to %d; użyj grupy", de: "es sind höchstens %d Freigaben möglich; nutzen Sie eine Gruppe"}
"a user can have %d addresses, and %d bytes of names and addresses": {pl: "limit adresów użytkownika to %d, a bajtów nazw i adresów: %d", de: "ein Benutzer kann %d Adressen und %d Bytes an Namen und Adressen haben"}
"access must be read, or write if the app asks for that": {pl: "dostęp to odczyt albo zapis, jeśli aplikacja o niego prosi", de: "der Zugriff muss Lesen sein, oder Schreiben, wenn die App das verlangt"}
"an agent binds at most %d servers": {pl: "limit serwerów jednego agenta to %d", de: "ein Agent hat höchstens %d Server"}
"an app that signed in cannot make keys, invitations or links, which would outlast it; use the console or a key": {pl: "zalogowana aplikacja nie może tworzyć kluczy, zaproszeń ani linków, które by ją przetrwały; użyj konsoli lub klucza", de: "eine angemeldete App darf keine Schlüssel, Einladungen oder Links erstellen, die sie überdauern; nutzen Sie die Konsole oder einen Schlüssel"}
"an identity provider's access tokens count only at the endpoints of agents and servers": {pl: "tokeny dostawcy tożsamości działają tylko w punktach końcowych agentów i serwerów", de: "Zugriffstokens eines Identitätsanbieters gelten nur an den Endpunkten von Agenten und Servern"}
"an issuer has no query": {pl: "adres wystawcy nie może mieć parametrów", de: "die Adresse eines Ausstellers hat keine Parameter"}
"an organization can have %d mappings": {pl: "limit przypisań w organizacji to %d", de: "eine Organisation kann %d Zuordnungen haben"}
"an organization's account needs a connection": {pl: "konto organizacji wymaga połączenia", de: "ein Konto der Organisation braucht eine Verbindung"}
"another group has this displayName": {pl: "inna grupa ma już tę nazwę", de: "eine andere Gruppe hat diesen Namen"}
"another member has this address": {pl: "inna osoba ma już ten adres", de: "ein anderes Mitglied hat diese Adresse"}
"another site cannot send this form": {pl: "inna witryna nie może wysłać tego formularza", de: "eine andere Website darf dieses Formular nicht senden"}
"another user has this userName": {pl: "inny użytkownik ma już tę nazwę", de: "ein anderer Benutzer hat diesen Benutzernamen"}
"approval must be none, writes or all": {pl: "zatwierdzanie musi mieć wartość none, writes lub all", de: "die Genehmigung muss none, writes oder all sein"}
"asking the server failed: %s": {pl: "nie udało się zapytać serwera: %s", de: "die Abfrage des Servers ist fehlgeschlagen: %s"}
"authorize_params takes up to %d named parameters of up to %d bytes": {pl: "limit nazwanych parametrów to %d, każdy do %d bajtów", de: "möglich sind bis zu %d benannte Parameter mit je bis zu %d Bytes"}
"choose what the key may do": {pl: "wybierz, co klucz może robić", de: "wählen Sie, was der Schlüssel darf"}
"choose when the key expires": {pl: "wybierz, kiedy klucz wygaśnie", de: "wählen Sie, wann der Schlüssel abläuft"}
"client_credentials needs a client_secret or a private_key": {pl: "typ client_credentials wymaga sekretu klienta lub klucza prywatnego", de: "für client_credentials ist ein Client-Geheimnis oder ein privater Schlüssel nötig"}
"client_id is required": {pl: "identyfikator klienta jest wymagany", de: "die Client-ID ist erforderlich"}
"cursor must be a next_cursor from an earlier page": {pl: "ten adres strony listy jest nieprawidłowy", de: "diese Adresse einer Listenseite ist ungültig"}
"each domain must look like example.com": {pl: "każda domena musi mieć postać example.com", de: "jede Domain muss wie example.com aussehen"}
"email is required: it is what you sign in with": {pl: "adres e-mail jest wymagany: służy do logowania", de: "die E-Mail-Adresse ist erforderlich: Mit ihr melden Sie sich an"}
"email must look like name@example.com": {pl: "adres e-mail musi mieć postać name@example.com", de: "die E-Mail-Adresse muss wie name@example.com aussehen"}
"expires_at must be in the future": {pl: "termin wygaśnięcia musi być w przyszłości", de: "der Ablauf muss in der Zukunft liegen"}
"format must be jsonl or csv": {pl: "format to jsonl lub csv", de: "das Format muss jsonl oder csv sein"}
"give each organization one checkpoint, its latest": {pl: "podaj jeden, najnowszy punkt kontrolny każdej organizacji", de: "geben Sie je Organisation einen Prüfpunkt an, den neuesten"}
"grants replace the connection's sharing, so they need a visibility": {pl: "uprawnienia zastępują udostępnianie połączenia, więc wymagają podania widoczności", de: "Berechtigungen ersetzen die Freigabe der Verbindung und brauchen daher eine Sichtbarkeit"}
"ids must name the changes to accept": {pl: "wskaż zmiany do przyjęcia", de: "wählen Sie die Änderungen, die übernommen werden sollen"}
"issuer is required": {pl: "wystawca jest wymagany", de: "der Aussteller ist erforderlich"}
"issuer must be an address such as https://auth.example.com": {pl: "wystawca musi być adresem, np. https://auth.example.com", de: "der Aussteller muss eine Adresse wie https://auth.example.com sein"}
"it answered HTTP 401: its credential is missing or was refused": {pl: "odpowiedział kodem HTTP 401: brak danych dostępu albo je odrzucono", de: "er antwortete mit HTTP 401: Die Zugangsdaten fehlen oder wurden abgelehnt"}
"it answered HTTP 403: its credential is missing or was refused": {pl: "odpowiedział kodem HTTP 403: brak danych dostępu albo je odrzucono", de: "er antwortete mit HTTP 403: Die Zugangsdaten fehlen oder wurden abgelehnt"}
"it answered HTTP 404": {pl: "odpowiedział kodem HTTP 404", de: "er antwortete mit HTTP 404"}
"it asks for more permissions than were granted": {pl: "wymaga więcej uprawnień, niż przyznano", de: "er verlangt mehr Rechte als gewährt wurden"}
"it cannot be reached": {pl: "jest nieosiągalny", de: "er ist nicht erreichbar"}
"it did not answer in time": {pl: "nie odpowiedział na czas", de: "er hat nicht rechtzeitig geantwortet"}
"it does not speak TLS at that address": {pl: "nie obsługuje TLS pod tym adresem", de: "er spricht unter dieser Adresse kein TLS"}
"it is disabled": {pl: "jest wyłączony", de: "er ist ausgeschaltet"}
"it is no longer in the operator's file": {pl: "nie ma go już w pliku operatora", de: "er steht nicht mehr in der Betreiberdatei"}
"it needs a person's approval, and %d of your calls are waiting for one already": {pl: "wymaga zatwierdzenia, a liczba Twoich oczekujących wywołań wynosi już %d", de: "er braucht eine Genehmigung, und %d Ihrer Aufrufe warten bereits auf eine"}
"it needs a person's approval, and arguments of more than %d bytes are too long to review": {pl: "wymaga zatwierdzenia, a argumenty powyżej %d bajtów są zbyt długie, by je przejrzeć", de: "er braucht eine Genehmigung, und Argumente über %d Bytes sind zu lang zum Prüfen"}
"it refuses connections": {pl: "odrzuca połączenia", de: "er lehnt Verbindungen ab"}
"it refuses the token of its sign-in": {pl: "odrzuca token z logowania", de: "er lehnt das Token seiner Anmeldung ab"}
"it speaks no revision of MCP that Jackfield knows": {pl: "nie obsługuje żadnej znanej Jackfieldowi wersji MCP", de: "er spricht keine MCP-Revision, die Jackfield kennt"}
"it uses another organization's secret": {pl: "używa sekretu innej organizacji", de: "er nutzt ein Geheimnis einer anderen Organisation"}
"its address cannot be checked against the organization's list of hosts": {pl: "nie można porównać adresu z listą hostów organizacji", de: "die Adresse lässt sich nicht mit der Hostliste der Organisation abgleichen"}
"its approval was used by another request, or has expired": {pl: "jego zatwierdzenie wygasło albo zostało użyte przez inne żądanie", de: "seine Genehmigung ist abgelaufen oder wurde von einer anderen Anfrage genutzt"}
"its certificate has expired or is for another name": {pl: "jego certyfikat wygasł albo dotyczy innej nazwy", de: "sein Zertifikat ist abgelaufen oder gilt für einen anderen Namen"}
"its certificate is from an unknown authority (add that root with --ca-file)": {pl: "jego certyfikat ma nieznanego wystawcę (dodaj go przez --ca-file)", de: "sein Zertifikat stammt von einer unbekannten Stelle (mit --ca-file hinzufügen)"}
"its command could not be started": {pl: "nie udało się uruchomić jego polecenia", de: "sein Befehl ließ sich nicht starten"}
"its command or working directory was not found": {pl: "nie znaleziono jego polecenia lub katalogu roboczego", de: "sein Befehl oder Arbeitsverzeichnis wurde nicht gefunden"}
"its host name does not resolve": {pl: "nie można rozwiązać nazwy jego hosta", de: "sein Hostname lässt sich nicht auflösen"}
"its reply is not a valid MCP message": {pl: "jego odpowiedź nie jest poprawnym komunikatem MCP", de: "seine Antwort ist keine gültige MCP-Nachricht"}
"its sign-in has expired or was revoked": {pl: "jego logowanie wygasło lub zostało unieważnione", de: "seine Anmeldung ist abgelaufen oder wurde widerrufen"}
"its stored credential does not open; enter its url again": {pl: "nie można odczytać zapisanych danych dostępu; wpisz adres ponownie", de: "die gespeicherten Zugangsdaten lassen sich nicht öffnen; geben Sie die Adresse erneut ein"}
"language must be one of %s, or empty for the browser's": {pl: "język musi być jednym z: %s, albo pusty dla języka przeglądarki", de: "die Sprache muss eine von %s sein, oder leer für die des Browsers"}
"line %d: allowed_tools must be a list of names: [] for none, null for all": {pl: "wiersz %d: allowed_tools musi być listą nazw: [] to żadne, null to wszystkie", de: "Zeile %d: allowed_tools muss eine Liste von Namen sein: [] für keine, null für alle"}
"linking is done in the console": {pl: "konta łączy się w konsoli", de: "verknüpft wird in der Konsole"}
"members still have the role %q; give them another first": {pl: "rolę %q ktoś nadal ma; najpierw nadaj tym osobom inną", de: "die Rolle %q ist noch vergeben; geben Sie diesen Mitgliedern zuerst eine andere"}
"name is required": {pl: "nazwa jest wymagana", de: "der Name ist erforderlich"}
"newcomers cannot be owners by default; map a group to that role": {pl: "nowe osoby nie mogą domyślnie zostawać właścicielami; przypisz tę rolę grupie", de: "Neue können nicht standardmäßig Inhaber werden; ordnen Sie die Rolle einer Gruppe zu"}
"no content is kept of this call": {pl: "treść tego wywołania nie jest przechowywana", de: "von diesem Aufruf ist kein Inhalt gespeichert"}
"on_change must be hold or accept": {pl: "pole on_change musi mieć wartość hold lub accept", de: "das Feld on_change muss hold oder accept sein"}
"one person can have at most %d connections": {pl: "limit połączeń jednej osoby to %d", de: "eine Person kann höchstens %d Verbindungen haben"}
"only a personal connection with a catalog_key can be the main one": {pl: "główne może być tylko własne konto w usłudze z katalogu", de: "Hauptkonto kann nur ein eigenes Konto bei einem Dienst aus dem Katalog sein"}
"only a rule that asks can say who approves": {pl: "tylko reguła, która pyta, może wskazać zatwierdzających", de: "nur eine nachfragende Regel kann bestimmen, wer genehmigt"}
"only a server with a url can be signed in to": {pl: "zalogować się można tylko do serwera, który ma adres", de: "anmelden kann man sich nur bei einem Server mit Adresse"}
"only an owner can revoke an owner's key": {pl: "klucz właściciela może unieważnić tylko właściciel", de: "den Schlüssel eines Inhabers darf nur ein Inhaber widerrufen"}
"only an owner can set up or change a provider that signs in owners": {pl: "dostawcę, który loguje właścicieli, może ustawić lub zmienić tylko właściciel", de: "nur ein Inhaber darf einen Anbieter einrichten oder ändern, der Inhaber anmeldet"}
"only its owner can read what went through a personal account": {pl: "treść z konta osobistego może czytać tylko jego właściciel", de: "was über ein persönliches Konto lief, darf nur dessen Inhaber lesen"}
"only members of %s may approve this call": {pl: "to wywołanie mogą zatwierdzić tylko członkowie grupy %s", de: "nur Mitglieder von %s dürfen diesen Aufruf genehmigen"}
"outcome must be one of %s, %s": {pl: "wynik musi być jednym z: %s, %s", de: "das Ergebnis muss eines von %s, %s sein"}
"period must be one of %s": {pl: "okres musi być jednym z: %s", de: "der Zeitraum muss einer von %s sein"}
"private_key must be an unencrypted RSA, ECDSA or Ed25519 key in PEM form": {pl: "klucz prywatny musi być niezaszyfrowanym kluczem RSA, ECDSA lub Ed25519 w formacie PEM", de: "der private Schlüssel muss ein unverschlüsselter RSA-, ECDSA- oder Ed25519-Schlüssel im PEM-Format sein"}
"scopes takes up to %d scopes, each without spaces or quotes": {pl: "limit zakresów to %d, każdy bez spacji i cudzysłowów", de: "möglich sind bis zu %d Scopes, jeweils ohne Leer- und Anführungszeichen"}
"sign in through this provider once before you require it": {pl: "zanim zaczniesz wymagać tego dostawcy, zaloguj się raz przez niego", de: "melden Sie sich einmal über diesen Anbieter an, bevor Sie ihn vorschreiben"}
"single sign-on holds for one organization; to be in another too, sign in with your password": {pl: "logowanie jednokrotne dotyczy jednej organizacji; aby należeć też do innej, zaloguj się hasłem", de: "Single Sign-on gilt für eine Organisation; für eine weitere melden Sie sich mit Ihrem Passwort an"}
"someone else has this address": {pl: "ten adres ma już ktoś inny", de: "diese Adresse hat schon jemand anderes"}
"someone other than the caller must approve this call": {pl: "to wywołanie musi zatwierdzić ktoś inny niż osoba wywołująca", de: "diesen Aufruf muss jemand anderes als die aufrufende Person genehmigen"}
"the agent %s has not been published": {pl: "agent %s nie został opublikowany", de: "der Agent %s ist nicht veröffentlicht"}
"the audience must not be the client id, which is that of ID tokens": {pl: "odbiorcą nie może być identyfikator klienta, bo to odbiorca tokenów ID", de: "die Zielgruppe darf nicht die Client-ID sein, denn die gilt für ID-Tokens"}
"the catalogue has no key %.63q": {pl: "w katalogu nie ma klucza %.63q", de: "im Katalog gibt es keinen Schlüssel %.63q"}
"the catalogue has no such key": {pl: "w katalogu nie ma takiego klucza", de: "diesen Schlüssel gibt es im Katalog nicht"}
"the condition is not valid: %s": {pl: "warunek jest nieprawidłowy: %s", de: "die Bedingung ist ungültig: %s"}
"the connection broke before it answered": {pl: "połączenie zerwało się przed odpowiedzią", de: "die Verbindung brach vor der Antwort ab"}
"the connection's url has changed; sign in again": {pl: "adres połączenia się zmienił; zaloguj się ponownie", de: "die Adresse der Verbindung hat sich geändert; melden Sie sich erneut an"}
"the current password is wrong": {pl: "obecne hasło jest nieprawidłowe", de: "das aktuelle Passwort ist falsch"}
"the default agent follows the operator's file; only its sharing can be changed": {pl: "agent domyślny zależy od pliku operatora; zmienić można tylko jego udostępnianie", de: "der Standardagent folgt der Betreiberdatei; nur seine Freigabe lässt sich ändern"}
"the draft has been changed elsewhere since you read it; load it again": {pl: "wersję roboczą zmieniono w międzyczasie gdzie indziej; wczytaj ją ponownie", de: "der Entwurf wurde inzwischen anderswo geändert; laden Sie ihn neu"}
"the email or the password is wrong": {pl: "adres e-mail lub hasło jest nieprawidłowe", de: "die E-Mail-Adresse oder das Passwort ist falsch"}
"the file has more than one document; apply one agent at a time": {pl: "plik zawiera więcej niż jeden dokument; stosuj po jednym agencie", de: "die Datei enthält mehrere Dokumente; wenden Sie jeden Agenten einzeln an"}
"the file is empty": {pl: "plik jest pusty", de: "die Datei ist leer"}
"the file is not an agent: %s": {pl: "plik nie opisuje agenta: %s", de: "die Datei beschreibt keinen Agenten: %s"}
"the form is larger than the limit of %d bytes": {pl: "formularz przekracza limit %d bajtów", de: "das Formular überschreitet die Grenze von %d Bytes"}
"the form or the address is malformed": {pl: "formularz lub adres jest nieprawidłowy", de: "das Formular oder die Adresse ist fehlerhaft"}
"the identity provider cannot be reached": {pl: "brak łączności z dostawcą tożsamości", de: "der Identitätsanbieter ist nicht erreichbar"}
"the key that made a call cannot approve it, nor can a key made from that one; approve it in the console": {pl: "wywołania nie może zatwierdzić klucz, który je wykonał, ani klucz z niego utworzony; zatwierdź je w konsoli", de: "weder der aufrufende Schlüssel noch ein mit ihm erstellter darf den Aufruf genehmigen; tun Sie es in der Konsole"}
"the period must lie between the years 1970 and 9999": {pl: "okres musi mieścić się w latach 1970–9999", de: "der Zeitraum muss zwischen den Jahren 1970 und 9999 liegen"}
"the provider's discovery document could not be fetched, or is over 64 KiB": {pl: "nie udało się pobrać dokumentu konfiguracji dostawcy albo ma on ponad 64 KiB", de: "das Discovery-Dokument des Anbieters war nicht abrufbar oder ist größer als 64 KiB"}
"the provider's discovery document has an unusable endpoint: %s": {pl: "dokument konfiguracji dostawcy zawiera nieużyteczny adres: %s", de: "das Discovery-Dokument des Anbieters nennt einen unbrauchbaren Endpunkt: %s"}
"the provider's discovery document names another issuer; copy it exactly, with or without its final slash": {pl: "dokument konfiguracji dostawcy podaje innego wystawcę; skopiuj go dokładnie, z końcowym ukośnikiem lub bez", de: "das Discovery-Dokument nennt einen anderen Aussteller; übernehmen Sie ihn exakt, mit oder ohne Schrägstrich am Ende"}
"the reach of %s can only be all": {pl: "zasięg uprawnienia %s może być tylko all", de: "die Reichweite von %s kann nur all sein"}
"the reach of %s must be own, shared or all": {pl: "zasięg uprawnienia %s to own, shared lub all", de: "die Reichweite von %s muss own, shared oder all sein"}
"the role %s has the permission %s, and this key does not; use the key that you got on joining, or one made with that permission named": {pl: "rola %s ma uprawnienie %s, a ten klucz nie; użyj klucza otrzymanego przy dołączeniu albo utworzonego z tym uprawnieniem", de: "die Rolle %s hat das Recht %s, dieser Schlüssel nicht; nutzen Sie den beim Beitritt erhaltenen oder einen mit diesem Recht"}
"the role %s is stronger than yours": {pl: "rola %s jest silniejsza niż Twoja", de: "die Rolle %s ist stärker als Ihre"}
"the secret %s does not open; fill it again": {pl: "nie można odczytać sekretu %s; wypełnij go ponownie", de: "das Geheimnis %s lässt sich nicht öffnen; füllen Sie es erneut aus"}
"the server asks for no sign-in, and publishes none": {pl: "serwer nie wymaga logowania i żadnego nie ogłasza", de: "der Server verlangt keine Anmeldung und bietet keine an"}
"the tool needs this": {pl: "narzędzie tego wymaga", de: "das Tool braucht diese Angabe"}
"the url has %s where a value was hidden; write the value": {pl: "adres zawiera %s w miejscu ukrytej wartości; wpisz tę wartość", de: "die Adresse enthält %s anstelle eines verborgenen Werts; tragen Sie den Wert ein"}
"there is a connection named %q already": {pl: "połączenie o nazwie %q już istnieje", de: "eine Verbindung namens %q gibt es schon"}
"there is a group %q already": {pl: "grupa %q już istnieje", de: "die Gruppe %q gibt es schon"}
"there is a role %q already": {pl: "rola %q już istnieje", de: "die Rolle %q gibt es schon"}
"there is an agent %s already": {pl: "agent %s już istnieje", de: "den Agenten %s gibt es schon"}
"there is no connection named %.63q that you may use": {pl: "nie ma połączenia %.63q, którego możesz użyć", de: "es gibt keine Verbindung %.63q, die Sie nutzen dürfen"}
"there is no discovery document at /.well-known/openid-configuration below this issuer": {pl: "ten wystawca nie ma dokumentu pod /.well-known/openid-configuration", de: "unter diesem Aussteller liegt kein Dokument bei /.well-known/openid-configuration"}
"there is no group named %.80q": {pl: "nie ma grupy o nazwie %.80q", de: "es gibt keine Gruppe namens %.80q"}
"there is no permission %.60q": {pl: "nie ma uprawnienia %.60q", de: "das Recht %.60q gibt es nicht"}
"there is no role %q": {pl: "nie ma roli %q", de: "die Rolle %q gibt es nicht"}
"there is no such agent": {pl: "nie ma takiego agenta", de: "diesen Agenten gibt es nicht"}
"there is no such app": {pl: "nie ma takiej aplikacji", de: "diese App gibt es nicht"}
"there is no such approval": {pl: "nie ma takiego zatwierdzenia", de: "diese Genehmigung gibt es nicht"}
"there is no such call": {pl: "nie ma takiego wywołania", de: "diesen Aufruf gibt es nicht"}
"there is no such connection": {pl: "nie ma takiego połączenia", de: "diese Verbindung gibt es nicht"}
"there is no such grant_type": {pl: "nie ma takiego grant_type", de: "diesen grant_type gibt es nicht"}
"there is no such group": {pl: "nie ma takiej grupy", de: "diese Gruppe gibt es nicht"}
"there is no such identity provider": {pl: "nie ma takiego dostawcy tożsamości", de: "diesen Identitätsanbieter gibt es nicht"}
"there is no such invitation": {pl: "nie ma takiego zaproszenia", de: "diese Einladung gibt es nicht"}
"there is no such invitation; it may have expired or been used": {pl: "nie ma takiego zaproszenia; mogło wygasnąć lub zostać użyte", de: "diese Einladung gibt es nicht; vielleicht ist sie abgelaufen oder benutzt"}
"there is no such key": {pl: "nie ma takiego klucza", de: "diesen Schlüssel gibt es nicht"}
"there is no such link; it may have expired, been used or been replaced": {pl: "nie ma takiego linku; mógł wygasnąć, zostać użyty lub zastąpiony", de: "diesen Link gibt es nicht; vielleicht ist er abgelaufen, benutzt oder ersetzt"}
"there is no such mapping": {pl: "nie ma takiego przypisania", de: "diese Zuordnung gibt es nicht"}
"there is no such member": {pl: "nie ma takiej osoby", de: "dieses Mitglied gibt es nicht"}
"there is no such organization": {pl: "nie ma takiej organizacji", de: "diese Organisation gibt es nicht"}
"there is no such role": {pl: "nie ma takiej roli", de: "diese Rolle gibt es nicht"}
"there is no such secret": {pl: "nie ma takiego sekretu", de: "dieses Geheimnis gibt es nicht"}
"there is no such server": {pl: "nie ma takiego serwera", de: "diesen Server gibt es nicht"}
"there is no such tool": {pl: "nie ma takiego narzędzia", de: "dieses Tool gibt es nicht"}
"there is no such version": {pl: "nie ma takiej wersji", de: "diese Version gibt es nicht"}
"there is no such webhook": {pl: "nie ma takiego webhooka", de: "diesen Webhook gibt es nicht"}
"these are no longer the changes that wait, so nothing was accepted; review them again": {pl: "oczekują już inne zmiany, więc niczego nie przyjęto; przejrzyj je ponownie", de: "inzwischen warten andere Änderungen, daher wurde nichts übernommen; prüfen Sie sie erneut"}
"this SCIM token is unknown or was revoked, or its maker is no longer an owner or an admin": {pl: "ten token SCIM jest nieznany lub unieważniony albo jego twórca nie jest już właścicielem ani administratorem", de: "dieses SCIM-Token ist unbekannt oder widerrufen, oder sein Ersteller ist kein Inhaber oder Admin mehr"}
"this access token has expired, or is not for this Jackfield and one of its members": {pl: "ten token dostępu wygasł albo nie dotyczy tego Jackfielda i żadnego z jego członków", de: "dieses Zugriffstoken ist abgelaufen oder gilt nicht für dieses Jackfield und eines seiner Mitglieder"}
"this access token is for another address": {pl: "ten token dostępu dotyczy innego adresu", de: "dieses Zugriffstoken gilt für eine andere Adresse"}
"this access token is unknown, has expired or was revoked": {pl: "ten token dostępu jest nieznany, wygasł lub został unieważniony", de: "dieses Zugriffstoken ist unbekannt, abgelaufen oder widerrufen"}
"this app was given read access only; sign in again and allow write access": {pl: "ta aplikacja ma tylko prawo odczytu; zaloguj się ponownie i zezwól na zapis", de: "diese App darf nur lesen; melden Sie sich erneut an und erlauben Sie das Schreiben"}
"this call has been decided already": {pl: "o tym wywołaniu już zdecydowano", de: "über diesen Aufruf ist schon entschieden"}
"this call waited too long, and must be made again": {pl: "to wywołanie czekało zbyt długo i trzeba je ponowić", de: "dieser Aufruf hat zu lange gewartet und muss wiederholt werden"}
"this call's content was changed or removed in the database": {pl: "treść tego wywołania zmieniono lub usunięto w bazie danych", de: "der Inhalt dieses Aufrufs wurde in der Datenbank geändert oder entfernt"}
"this checkpoint is another organization's": {pl: "ten punkt kontrolny należy do innej organizacji", de: "dieser Prüfpunkt gehört zu einer anderen Organisation"}
"this invitation is for someone else": {pl: "to zaproszenie jest dla kogoś innego", de: "diese Einladung gilt für jemand anderen"}
"this is for owners and admins": {pl: "to jest dla właścicieli i administratorów", de: "das ist Inhabern und Admins vorbehalten"}
"this is for the owners and admins of the first organization": {pl: "to jest dla właścicieli i administratorów pierwszej organizacji", de: "das ist den Inhabern und Admins der ersten Organisation vorbehalten"}
"this is no connection of the organization's that you may use (%s)": {pl: "nie możesz używać tego połączenia (%s)", de: "diese Verbindung dürfen Sie nicht nutzen (%s)"}
"this is not a whole checkpoint": {pl: "ten punkt kontrolny jest niepełny", de: "dieser Prüfpunkt ist unvollständig"}
"this is only for someone who is signed in to the console": {pl: "to jest dostępne tylko po zalogowaniu do konsoli", de: "das geht nur nach Anmeldung an der Konsole"}
"this is the last owner; make someone else an owner first": {pl: "to ostatni właściciel; najpierw nadaj tę rolę komuś innemu", de: "das ist der letzte Inhaber; ernennen Sie zuerst jemand anderen"}
"this key can only use the agent %q": {pl: "ten klucz może używać tylko agenta %q", de: "dieser Schlüssel darf nur den Agenten %q nutzen"}
"this key is unknown, has expired or was revoked": {pl: "ten klucz jest nieznany, wygasł lub został unieważniony", de: "dieser Schlüssel ist unbekannt, abgelaufen oder widerrufen"}
"this member or group is granted twice": {pl: "ta osoba lub grupa występuje dwa razy", de: "dieses Mitglied oder diese Gruppe kommt zweimal vor"}
"this must be JSON, with text in double quotes": {pl: "to musi być JSON, z tekstem w podwójnych cudzysłowach", de: "das muss JSON sein, mit Text in doppelten Anführungszeichen"}
"this must be a number, such as 12 or 0.5": {pl: "to musi być liczba, np. 12 lub 0.5", de: "das muss eine Zahl sein, etwa 12 oder 0.5"}
"this needs a key that was made with act_as_me": {pl: "to wymaga klucza utworzonego z act_as_me", de: "dafür ist ein mit act_as_me erstellter Schlüssel nötig"}
"this needs the key that you got on joining, not a narrower one made from it": {pl: "to wymaga klucza otrzymanego przy dołączeniu, a nie węższego, utworzonego z niego", de: "dafür ist der beim Beitritt erhaltene Schlüssel nötig, kein daraus erstellter engerer"}
"this needs the permission %s%s": {pl: "to wymaga uprawnienia %s%s", de: "dafür ist das Recht %s%s nötig"}
"this needs the permission %s%s, which this key does not have": {pl: "to wymaga uprawnienia %s%s, którego ten klucz nie ma", de: "dafür ist das Recht %s%s nötig, das dieser Schlüssel nicht hat"}
"this organization requires single sign-on; sign in to the console through its provider": {pl: "ta organizacja wymaga logowania jednokrotnego; zaloguj się do konsoli przez jej dostawcę", de: "diese Organisation verlangt Single Sign-on; melden Sie sich über ihren Anbieter an"}
"this person is a member already": {pl: "ta osoba już należy do organizacji", de: "diese Person ist bereits Mitglied"}
"this person is in another organization too, so only the operator can reset their password: jackfield members recover": {pl: "ta osoba należy też do innej organizacji, więc jej hasło może zresetować tylko operator: jackfield members recover", de: "diese Person ist auch in einer anderen Organisation, daher kann nur der Betreiber ihr Passwort zurücksetzen: jackfield members recover"}
"this provider may not make owners; an owner can turn on signs_in_owners": {pl: "ten dostawca nie może nadawać roli właściciela; właściciel może na to zezwolić", de: "dieser Anbieter darf keine Inhaber ernennen; ein Inhaber kann das erlauben"}
"this secret is in the list already; fill it there": {pl: "ten sekret jest już na liście; wypełnij go tam", de: "dieses Geheimnis steht schon in der Liste; füllen Sie es dort aus"}
"this server is from the operator's file, and is changed there": {pl: "ten serwer pochodzi z pliku operatora i tam się go zmienia", de: "dieser Server stammt aus der Betreiberdatei und wird dort geändert"}
"too many people are signing in; try again in a moment": {pl: "loguje się zbyt wiele osób; spróbuj za chwilę", de: "zu viele Personen melden sich gerade an; versuchen Sie es gleich erneut"}
"too many wrong passwords; try again in %.0f s": {pl: "zbyt wiele błędnych haseł; spróbuj ponownie za %.0f s", de: "zu viele falsche Passwörter; versuchen Sie es in %.0f s erneut"}
"two credentials would be sent in the %s header": {pl: "w nagłówku %s trafiłyby dwie różne dane dostępu", de: "im Header %s würden zweierlei Zugangsdaten gesendet"}
"until must be a time such as 2030-01-31T12:00:00Z": {pl: "koniec okresu musi być czasem w postaci 2030-01-31T12:00:00Z", de: "das Ende muss eine Zeit wie 2030-01-31T12:00:00Z sein"}
"until must not be before since": {pl: "koniec okresu nie może poprzedzać jego początku", de: "das Ende darf nicht vor dem Anfang liegen"}
"url is required": {pl: "adres jest wymagany", de: "die Adresse ist erforderlich"}
"value must not be empty": {pl: "wartość nie może być pusta", de: "der Wert darf nicht leer sein"}
"you are a member already": {pl: "już należysz do tej organizacji", de: "Sie sind bereits Mitglied"}
"you are not signed in": {pl: "trzeba się zalogować", de: "Sie sind nicht angemeldet"}
"you cannot reset your own password: change it, or ask another admin or the operator": {pl: "nie możesz zresetować własnego hasła: zmień je albo poproś innego administratora lub operatora", de: "Ihr eigenes Passwort können Sie nicht zurücksetzen: Ändern Sie es, oder fragen Sie einen anderen Admin oder den Betreiber"}
"you have another account with %s, so this one needs a label to tell them apart": {pl: "masz już inne konto w usłudze %s, więc to potrzebuje etykiety dla odróżnienia", de: "Sie haben schon ein Konto bei %s, daher braucht dieses eine Bezeichnung zur Unterscheidung"}
"you have no address to sign in with; set one first": {pl: "nie masz adresu do logowania; najpierw go ustaw", de: "Sie haben keine Adresse zum Anmelden; legen Sie zuerst eine fest"}
"you sign in without a password; to get one, ask an admin for a reset link": {pl: "logujesz się bez hasła; aby je ustawić, poproś administratora o link", de: "Sie melden sich ohne Passwort an; bitten Sie einen Admin um einen Link, um eines zu setzen"}
"your address comes from your organization's identity provider": {pl: "Twój adres pochodzi od dostawcy tożsamości organizacji", de: "Ihre Adresse kommt vom Identitätsanbieter Ihrer Organisation"}
"your address is the one that you were invited by, and cannot be changed": {pl: "Twój adres pochodzi z zaproszenia i nie można go zmienić", de: "Ihre Adresse stammt aus der Einladung und lässt sich nicht ändern"}
"your role changed during this request": {pl: "Twoja rola zmieniła się w trakcie tego żądania", de: "Ihre Rolle hat sich während dieser Anfrage geändert"}
