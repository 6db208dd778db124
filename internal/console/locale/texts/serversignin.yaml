"One more step": {pl: "Jeszcze jeden krok", de: "Noch ein Schritt"}
"If you began in a terminal, paste this address there:":
  pl: "Jeśli logowanie zaczęło się w terminalu, wklej tam ten adres:"
  de: "Wenn Sie in einem Terminal begonnen haben, fügen Sie dort diese Adresse ein:"
"Give it to nobody else: it can connect your account. If someone sent you here, close this page.":
  pl: "Nie przekazuj go nikomu: pozwala podłączyć twoje konto. Jeśli ktoś cię tu skierował, zamknij tę stronę."
  de: "Geben Sie sie an niemanden weiter: Mit ihr lässt sich Ihr Konto verbinden. Wenn jemand Sie hierher geschickt hat, schließen Sie diese Seite."
"Sign in to Jackfield instead": {pl: "Albo zaloguj się do Jackfield", de: "Stattdessen bei Jackfield anmelden"}
"Signed in to %s.": {pl: "Zalogowano do %s.", de: "Bei %s angemeldet."}
"Signed out of %s.": {pl: "Wylogowano z %s.", de: "Von %s abgemeldet."}
"Authorize": {pl: "Autoryzuj", de: "Autorisieren"}
"Needs authorization": {pl: "Wymaga autoryzacji", de: "Autorisierung nötig"}
"This connection needs authorization.": {pl: "To połączenie wymaga autoryzacji.", de: "Diese Verbindung muss autorisiert werden."}
"Someone who manages it must sign in.": {pl: "Musi się zalogować osoba, która nim zarządza.", de: "Jemand, der sie verwaltet, muss sich anmelden."}
"The sign-in did not complete.": {pl: "Logowanie się nie powiodło.", de: "Die Anmeldung wurde nicht abgeschlossen."}
"How does it sign in?": {pl: "Jak się loguje?", de: "Wie meldet sie sich an?"}
"The provider asks you next.": {pl: "Za chwilę dostawca poprosi o zgodę.", de: "Der Anbieter fragt Sie als Nächstes."}
"Paste a token": {pl: "Wklej token", de: "Token einfügen"}
"If the service gives you one.": {pl: "Jeśli usługa go wydaje.", de: "Falls der Dienst eines ausstellt."}
"This server signs people in at %s.": {pl: "Ten serwer loguje przez %s.", de: "Dieser Server meldet Personen über %s an."}
"This server asks for a token.": {pl: "Ten serwer wymaga tokenu.", de: "Dieser Server verlangt ein Token."}
"This server answers without a sign-in.": {pl: "Ten serwer odpowiada bez logowania.", de: "Dieser Server antwortet ohne Anmeldung."}
"This provider needs a client that you make there. Give it the redirect URL below, and enter its ID here.":
  pl: "Ten dostawca wymaga klienta utworzonego u niego. Podaj mu poniższy adres przekierowania, a tutaj wpisz identyfikator klienta."
  de: "Dieser Anbieter braucht einen Client, den Sie dort anlegen. Geben Sie ihm die Weiterleitungs-URL unten und tragen Sie hier seine ID ein."
"Your own OAuth client": {pl: "Własny klient OAuth", de: "Eigener OAuth-Client"}
"Redirect URL": {pl: "Adres przekierowania", de: "Weiterleitungs-URL"}
"Sign-in options": {pl: "Opcje logowania", de: "Anmeldeoptionen"}
"Sign in with options": {pl: "Zaloguj z opcjami", de: "Mit Optionen anmelden"}
"Sign out of the server": {pl: "Wyloguj z serwera", de: "Vom Server abmelden"}
"Sign out of %s? Its calls fail until someone signs in again.":
  pl: "Wylogować z %s? Wywołania nie będą działać, dopóki ktoś nie zaloguje się ponownie."
  de: "Von %s abmelden? Aufrufe schlagen fehl, bis sich wieder jemand anmeldet."
"Who signs in": {pl: "Kto się loguje", de: "Wer sich anmeldet"}
"A person, in the browser": {pl: "Osoba, w przeglądarce", de: "Eine Person, im Browser"}
"The client itself (client credentials)": {pl: "Sam klient (client credentials)", de: "Der Client selbst (Client Credentials)"}
"Token exchange": {pl: "Wymiana tokenu", de: "Token-Austausch"}
"A signed assertion (JWT bearer)": {pl: "Podpisana asercja (JWT bearer)", de: "Eine signierte Assertion (JWT Bearer)"}
"What to present": {pl: "Co przedstawić", de: "Was vorgelegt wird"}
"It is sealed, and shown to the provider whenever a token is needed.":
  pl: "Jest szyfrowane i przedstawiane dostawcy, gdy potrzebny jest token."
  de: "Es wird verschlüsselt und dem Anbieter vorgelegt, wann immer ein Token nötig ist."
"Scopes": {pl: "Zakresy", de: "Scopes"}
"Leave it empty for the least that the server asks for.":
  pl: "Zostaw puste, aby poprosić o minimum, którego wymaga serwer."
  de: "Leer lassen, um nur das Nötigste anzufragen, das der Server verlangt."
"Parameters for the consent page": {pl: "Parametry strony zgody", de: "Parameter für die Zustimmungsseite"}
"Leave out the resource parameter": {pl: "Pomiń parametr resource", de: "Den Parameter resource weglassen"}
"The provider has PKCE, though it does not say so": {pl: "Dostawca obsługuje PKCE, choć tego nie ogłasza", de: "Der Anbieter unterstützt PKCE, obwohl er es nicht angibt"}
"The provider calls itself by another address than the server lists. That may be a harmless quirk, or an attempt to pass for someone else.":
  pl: "Dostawca przedstawia się innym adresem, niż podaje serwer. Może to być niegroźna osobliwość albo próba podszycia się."
  de: "Der Anbieter nennt sich mit einer anderen Adresse, als der Server angibt. Das kann eine harmlose Eigenheit sein oder der Versuch, sich als jemand anderes auszugeben."
"Listed": {pl: "Podany", de: "Angegeben"}
"Claimed": {pl: "Deklarowany", de: "Behauptet"}
"Both belong to this service; accept the claimed one": {pl: "Oba należą do tej usługi; zaakceptuj deklarowany", de: "Beide gehören zu diesem Dienst; die behauptete akzeptieren"}
"An admin can accept it by connecting this address for the organization.":
  pl: "Administrator może go zaakceptować, podłączając ten adres dla organizacji."
  de: "Ein Admin kann sie akzeptieren, indem er diese Adresse für die Organisation verbindet."
"Its present credential works until the new sign-in is complete.":
  pl: "Obecne poświadczenie działa do zakończenia nowego logowania."
  de: "Die bisherigen Zugangsdaten gelten, bis die neue Anmeldung abgeschlossen ist."
"Finish in the other tab. The server is then added to this agent.":
  pl: "Dokończ w drugiej karcie. Serwer zostanie wtedy dodany do tego agenta."
  de: "Schließen Sie die Anmeldung im anderen Tab ab. Der Server wird dann diesem Agenten hinzugefügt."
"Open %s": {pl: "Otwórz %s", de: "%s öffnen"}
"Signed in": {pl: "Zalogowano", de: "Angemeldet"}
"Ends": {pl: "Wygasa", de: "Endet"}

# Why a connection needs authorization.
"nobody has signed in to it yet": {pl: "nikt się jeszcze nie zalogował", de: "es hat sich noch niemand angemeldet"}
# A failed step, and then its cause.
"Reading the server's metadata failed.": {pl: "Nie udało się odczytać metadanych serwera.", de: "Die Metadaten des Servers ließen sich nicht lesen."}
"Reading the provider's metadata failed.": {pl: "Nie udało się odczytać metadanych dostawcy.", de: "Die Metadaten des Anbieters ließen sich nicht lesen."}
"Registering a client failed.": {pl: "Nie udało się zarejestrować klienta.", de: "Ein Client ließ sich nicht registrieren."}
"Asking for consent failed.": {pl: "Nie udało się uzyskać zgody.", de: "Die Zustimmung wurde nicht eingeholt."}
"Getting a token failed.": {pl: "Nie udało się uzyskać tokenu.", de: "Es wurde kein Token ausgestellt."}
"access was not granted": {pl: "nie przyznano dostępu", de: "der Zugriff wurde nicht gewährt"}
"the provider refused": {pl: "dostawca odmówił", de: "der Anbieter hat abgelehnt"}
"the provider does not accept the client": {pl: "dostawca nie akceptuje klienta", de: "der Anbieter akzeptiert den Client nicht"}
"the provider does not let the client sign in this way": {pl: "dostawca nie pozwala klientowi logować się w ten sposób", de: "der Anbieter erlaubt dem Client diese Art der Anmeldung nicht"}
"the provider says that the grant is not valid, or no longer": {pl: "według dostawcy zgoda jest nieważna lub wygasła", de: "laut Anbieter ist die Freigabe ungültig oder abgelaufen"}
"the provider does not grant the scopes that were asked for": {pl: "dostawca nie przyznaje żądanych zakresów", de: "der Anbieter gewährt die angefragten Scopes nicht"}
"the provider does not accept the resource parameter; omit_resource leaves it out":
  pl: "dostawca nie akceptuje parametru resource; można go pominąć w opcjach logowania"
  de: "der Anbieter akzeptiert den Parameter resource nicht; er lässt sich in den Anmeldeoptionen weglassen"
"the provider does not offer this grant type": {pl: "dostawca nie oferuje tego sposobu logowania", de: "der Anbieter bietet diese Art der Anmeldung nicht an"}
"the provider has a fault of its own": {pl: "dostawca ma awarię", de: "beim Anbieter ist ein Fehler aufgetreten"}
"the provider is unavailable": {pl: "dostawca jest niedostępny", de: "der Anbieter ist nicht erreichbar"}
"the provider registers no clients; make one there with the redirect URL %s, and enter its ID":
  pl: "dostawca nie rejestruje klientów; utwórz tam klienta z adresem przekierowania %s i wpisz jego identyfikator"
  de: "der Anbieter registriert keine Clients; legen Sie dort einen mit der Weiterleitungs-URL %s an und tragen Sie seine ID ein"
"the provider refused with HTTP %d; make a client there with the redirect URL %s, and enter its ID":
  pl: "dostawca odmówił (HTTP %d); utwórz tam klienta z adresem przekierowania %s i wpisz jego identyfikator"
  de: "der Anbieter hat mit HTTP %d abgelehnt; legen Sie dort einen Client mit der Weiterleitungs-URL %s an und tragen Sie seine ID ein"
"the client that was entered belongs to %s, and the server now lists %s; enter one for that":
  pl: "wpisany klient należy do %s, a serwer podaje teraz %s; wpisz klienta dla tego dostawcy"
  de: "der eingetragene Client gehört zu %s, der Server nennt jetzt aber %s; tragen Sie einen dafür ein"
"the server lists %s, whose metadata says that the issuer is %s; an admin can confirm that issuer for this connection":
  pl: "serwer podaje %s, którego metadane wskazują wystawcę %s; administrator może go potwierdzić dla tego połączenia"
  de: "der Server nennt %s, dessen Metadaten den Aussteller %s angeben; ein Admin kann ihn für diese Verbindung bestätigen"
"the server publishes no way to sign in; it may take a token instead":
  pl: "serwer nie ogłasza sposobu logowania; być może przyjmuje token"
  de: "der Server veröffentlicht keine Anmeldung; vielleicht nimmt er stattdessen ein Token"
"none is published": {pl: "nie są opublikowane", de: "es sind keine veröffentlicht"}
"the document has a field of the wrong type": {pl: "dokument ma pole niewłaściwego typu", de: "das Dokument hat ein Feld vom falschen Typ"}
"it is about another server, whose token this one would get": {pl: "dotyczą innego serwera, którego token trafiłby do tego", de: "sie betreffen einen anderen Server, dessen Token dieser bekäme"}
"it names no authorization server": {pl: "nie wskazują serwera autoryzacji", de: "sie nennen keinen Autorisierungsserver"}
"it lacks an issuer or a token endpoint": {pl: "brakuje wystawcy lub adresu tokenów", de: "der Aussteller oder der Token-Endpunkt fehlt"}
"it has no consent page; it may take another grant_type": {pl: "nie ma strony zgody; być może działa inny sposób logowania", de: "es gibt keine Zustimmungsseite; vielleicht geht eine andere Art der Anmeldung"}
"it does not offer PKCE with S256": {pl: "dostawca nie oferuje PKCE z S256", de: "der Anbieter bietet kein PKCE mit S256 an"}
"the answer does not name the provider that was asked": {pl: "odpowiedź nie wskazuje pytanego dostawcy", de: "die Antwort nennt nicht den gefragten Anbieter"}
"the answer holds no client": {pl: "odpowiedź nie zawiera klienta", de: "die Antwort enthält keinen Client"}
"the answer holds no code": {pl: "odpowiedź nie zawiera kodu", de: "die Antwort enthält keinen Code"}
"the identity provider gave something other than an identity assertion": {pl: "dostawca tożsamości zwrócił coś innego niż asercję tożsamości", de: "der Identitätsanbieter hat etwas anderes als eine Identitätszusicherung geliefert"}
"the answer holds no token": {pl: "odpowiedź nie zawiera tokenu", de: "die Antwort enthält kein Token"}
"its answer is larger than %d KiB": {pl: "odpowiedź przekracza %d KiB", de: "die Antwort ist größer als %d KiB"}
"it answered HTTP %d": {pl: "odpowiedź to HTTP %d", de: "die Antwort war HTTP %d"}
"it redirected more than %d times": {pl: "przekierowań było więcej niż %d", de: "es gab mehr als %d Weiterleitungen"}
"it redirected a request that holds credentials": {pl: "przekierowano żądanie zawierające poświadczenia", de: "eine Anfrage mit Zugangsdaten wurde weitergeleitet"}
"its address cannot be reached, or its certificate is not trusted": {pl: "adres jest nieosiągalny albo certyfikat nie jest zaufany", de: "die Adresse ist nicht erreichbar, oder dem Zertifikat wird nicht vertraut"}
"there was no answer in time": {pl: "odpowiedź nie nadeszła na czas", de: "es kam nicht rechtzeitig eine Antwort"}
"the request could not be signed with the private key": {pl: "nie udało się podpisać żądania kluczem prywatnym", de: "die Anfrage ließ sich mit dem privaten Schlüssel nicht signieren"}
"malformed address": {pl: "nieprawidłowy adres", de: "ungültige Adresse"}
"malformed address in a redirect": {pl: "nieprawidłowy adres w przekierowaniu", de: "ungültige Adresse in einer Weiterleitung"}
"malformed address for %s: signing in needs https": {pl: "nieprawidłowy adres dla %s: logowanie wymaga https", de: "ungültige Adresse für %s: Die Anmeldung braucht https"}
"malformed address for %s: an issuer has no query or fragment": {pl: "nieprawidłowy adres dla %s: wystawca nie ma zapytania ani fragmentu", de: "ungültige Adresse für %s: Ein Aussteller hat weder Query noch Fragment"}
"this sign-in has expired, has been used, or was begun by someone else or in another browser; start it again":
  pl: "to logowanie wygasło, zostało już użyte albo zaczął je ktoś inny lub w innej przeglądarce; zacznij od nowa"
  de: "diese Anmeldung ist abgelaufen, schon verwendet oder wurde von jemand anderem oder in einem anderen Browser begonnen; beginnen Sie neu"
