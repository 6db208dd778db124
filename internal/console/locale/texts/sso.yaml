"%d groups": {en: ["%d group", "%d groups"], pl: ["%d grupa", "%d grupy", "%d grup"], de: ["%d Gruppe", "%d Gruppen"]}
"%d of %d": {pl: "%d z %d", de: "%d von %d"}
"%d users": {en: ["%d user", "%d users"], pl: ["%d użytkownik", "%d użytkowników", "%d użytkowników"], de: ["%d Benutzer", "%d Benutzer"]}
"Access token audience": {pl: "Odbiorca tokenów dostępu", de: "Audience der Zugriffstokens"}
"Add mapping": {pl: "Dodaj mapowanie", de: "Zuordnung hinzufügen"}
"An admin can connect Okta, Microsoft Entra, Google, Keycloak or any other.": {pl: "Administrator może podłączyć Okta, Microsoft Entra, Google, Keycloak lub innego dostawcę.", de: "Ein Admin kann Okta, Microsoft Entra, Google, Keycloak oder einen anderen anbinden."}
"At your provider, add a web application with this redirect URL:": {pl: "Dodaj u dostawcy aplikację internetową z tym adresem przekierowania:", de: "Legen Sie bei Ihrem Anbieter eine Webanwendung mit dieser Weiterleitungs-URL an:"}
"Base URL": {pl: "Bazowy adres URL", de: "Basis-URL"}
"Changing it drops the secret and every member's link, and ends their sessions.": {pl: "Zmiana usuwa sekret i powiązania wszystkich członków oraz kończy ich sesje.", de: "Eine Änderung verwirft das Secret und die Verknüpfungen aller Mitglieder und beendet deren Sitzungen."}
"Connect a provider": {pl: "Podłącz dostawcę", de: "Anbieter anbinden"}
"Continue with %s": {pl: "Kontynuuj przez %s", de: "Weiter mit %s"}
"Copy it now. It is not shown again.": {pl: "Skopiuj go teraz. Nie zobaczysz go ponownie.", de: "Kopieren Sie es jetzt. Es wird nicht noch einmal angezeigt."}
"Create token": {pl: "Utwórz token", de: "Token erstellen"}
"Default role": {pl: "Rola domyślna", de: "Standardrolle"}
"Email domains": {pl: "Domeny e-mail", de: "E-Mail-Domains"}
"Exactly as the provider writes it, which may be an ID.": {pl: "Dokładnie tak, jak zapisuje ją dostawca; może to być identyfikator.", de: "Genau so, wie der Anbieter sie schreibt; das kann eine ID sein."}
"For anyone else whom the provider signs in.": {pl: "Dla pozostałych osób zalogowanych przez dostawcę.", de: "Für alle anderen, die der Anbieter anmeldet."}
"Group mappings": {pl: "Mapowanie grup", de: "Gruppenzuordnungen"}
"Groups claim": {pl: "Atrybut z grupami", de: "Gruppen-Claim"}
"Identity provider": {pl: "Dostawca tożsamości", de: "Identitätsanbieter"}
"Issuer URL": {pl: "Adres URL wystawcy", de: "Aussteller-URL"}
"Issuer": {pl: "Wystawca", de: "Aussteller"}
"Leave it empty to keep the stored one.": {pl: "Zostaw puste, aby zachować zapisaną wartość.", de: "Leer lassen, um den gespeicherten Wert zu behalten."}
"Let it sign in owners": {pl: "Pozwól logować właścicieli", de: "Auch Eigentümer anmelden"}
"Link account": {pl: "Powiąż konto", de: "Konto verknüpfen"}
"Linked members": {pl: "Powiązane konta", de: "Verknüpfte Mitglieder"}
"Linking makes this membership a separate account. Your password, your own accounts and your other organizations stay with the present one.": {pl: "Po powiązaniu to członkostwo stanie się osobnym kontem. Hasło, własne konta i pozostałe organizacje zostaną przy obecnym.", de: "Durch das Verknüpfen wird diese Mitgliedschaft ein eigenes Konto. Passwort, eigene Konten und weitere Organisationen bleiben beim jetzigen."}
"MCP endpoints accept the provider's tokens for it. Empty accepts none.": {pl: "Punkty końcowe MCP przyjmują tokeny dostawcy dla tego odbiorcy. Puste pole: żadnych.", de: "MCP-Endpunkte nehmen dafür ausgestellte Tokens des Anbieters an. Leer: keine."}
"Members sign in through your company's OpenID Connect provider.": {pl: "Członkowie logują się przez firmowego dostawcę OpenID Connect.", de: "Mitglieder melden sich über den OpenID-Connect-Anbieter Ihres Unternehmens an."}
"Members, and people who are invited or provisioned, can always sign in.": {pl: "Członkowie oraz osoby zaproszone lub zsynchronizowane zawsze mogą się zalogować.", de: "Mitglieder sowie eingeladene oder provisionierte Personen können sich immer anmelden."}
"Name on the sign-in button": {pl: "Nazwa na przycisku logowania", de: "Name auf der Anmeldeschaltfläche"}
"Newcomers must have one of these. Empty is any.": {pl: "Nowe osoby muszą mieć adres w jednej z nich. Puste pole dopuszcza każdą.", de: "Neue Personen brauchen eine davon. Leer erlaubt jede."}
"No access": {pl: "Brak dostępu", de: "Kein Zugang"}
"No identity provider": {pl: "Brak dostawcy tożsamości", de: "Kein Identitätsanbieter"}
"None of the provider's groups is mapped yet.": {pl: "Żadna grupa dostawcy nie jest jeszcze mapowana.", de: "Noch ist keine Gruppe des Anbieters zugeordnet."}
"Not tested": {pl: "Nieprzetestowany", de: "Nicht getestet"}
"Only if people cannot choose their own address at the provider.": {pl: "Tylko jeśli u dostawcy nie można samodzielnie wybrać adresu.", de: "Nur wenn niemand seine Adresse beim Anbieter selbst wählen kann."}
"Only owners can then change these settings.": {pl: "Te ustawienia będą wtedy mogli zmieniać tylko właściciele.", de: "Dann können nur Eigentümer diese Einstellungen ändern."}
"Provider's group": {pl: "Grupa u dostawcy", de: "Gruppe beim Anbieter"}
"Provisioned": {pl: "Zsynchronizowano", de: "Provisioniert"}
"Provisioning": {pl: "Synchronizacja kont", de: "Provisionierung"}
"Remove the mapping of %s?": {pl: "Usunąć mapowanie grupy %s?", de: "Zuordnung von %s entfernen?"}
"Remove the provider? Members without a password will not be able to sign in.": {pl: "Usunąć dostawcę? Osoby bez hasła nie będą mogły się zalogować.", de: "Anbieter entfernen? Mitglieder ohne Passwort können sich dann nicht mehr anmelden."}
"Replace the token? The present one stops working at once.": {pl: "Wymienić token? Obecny od razu przestanie działać.", de: "Token ersetzen? Das bisherige wird sofort ungültig."}
"Replace token": {pl: "Wymień token", de: "Token ersetzen"}
"Require single sign-on": {pl: "Wymagaj logowania jednokrotnego", de: "Single Sign-on verlangen"}
"Required": {pl: "Wymagane", de: "Erforderlich"}
"Revoke the token? Your provider can then no longer add or deactivate anyone.": {pl: "Unieważnić token? Dostawca nie będzie mógł nikogo dodać ani dezaktywować.", de: "Token widerrufen? Ihr Anbieter kann dann niemanden mehr anlegen oder deaktivieren."}
"Sign in with a password": {pl: "Zaloguj się hasłem", de: "Mit Passwort anmelden"}
"Sign-in link": {pl: "Link do logowania", de: "Anmeldelink"}
"Signs out everyone who used a password, except owners. Members who have not linked their account yet lose their own accounts with servers.": {pl: "Wylogowuje wszystkich zalogowanych hasłem poza właścicielami. Kto nie powiązał jeszcze konta, straci własne konta na serwerach.", de: "Meldet alle ab, die ein Passwort verwendet haben, außer Eigentümern. Wer sein Konto noch nicht verknüpft hat, verliert seine eigenen Konten bei Servern."}
"Single sign-on works, and your account is linked.": {pl: "Logowanie jednokrotne działa, a Twoje konto jest powiązane.", de: "Single Sign-on funktioniert, und Ihr Konto ist verknüpft."}
"Single sign-on": {pl: "Logowanie jednokrotne", de: "Single Sign-on"}
"Someone in several mapped groups gets the strongest role.": {pl: "Osoba w kilku mapowanych grupach dostaje najsilniejszą rolę.", de: "Wer in mehreren zugeordneten Gruppen ist, erhält die stärkste Rolle."}
"Test sign-in": {pl: "Przetestuj logowanie", de: "Anmeldung testen"}
"Tested": {pl: "Przetestowany", de: "Getestet"}
"That sign-in has expired, or began in another browser. Try again.": {pl: "To logowanie wygasło albo zaczęło się w innej przeglądarce. Spróbuj ponownie.", de: "Diese Anmeldung ist abgelaufen oder wurde in einem anderen Browser begonnen. Versuchen Sie es erneut."}
"The claim that lists someone's groups.": {pl: "Atrybut (claim) z listą grup danej osoby.", de: "Der Claim, der die Gruppen einer Person nennt."}
"The mapping is removed.": {pl: "Usunięto mapowanie.", de: "Die Zuordnung wurde entfernt."}
"The provider did not answer. Try again in a moment.": {pl: "Dostawca nie odpowiedział. Spróbuj za chwilę.", de: "Der Anbieter hat nicht geantwortet. Versuchen Sie es gleich noch einmal."}
"The provider did not give a verified email address for you.": {pl: "Dostawca nie podał Twojego zweryfikowanego adresu e-mail.", de: "Der Anbieter hat für Sie keine bestätigte E-Mail-Adresse angegeben."}
"Too many sign-ins from your address have failed. Try again in a minute.": {pl: "Zbyt wiele logowań z Twojego adresu się nie powiodło. Spróbuj ponownie za minutę.", de: "Zu viele Anmeldungen von Ihrer Adresse sind fehlgeschlagen. Versuchen Sie es in einer Minute erneut."}
"The provider did not sign you in.": {pl: "Dostawca Cię nie zalogował.", de: "Der Anbieter hat Sie nicht angemeldet."}
"The provider is removed.": {pl: "Usunięto dostawcę.", de: "Der Anbieter wurde entfernt."}
"The provider refused Jackfield. An admin should check the client ID and secret.": {pl: "Dostawca odrzucił Jackfielda. Administrator powinien sprawdzić identyfikator i sekret klienta.", de: "Der Anbieter hat Jackfield abgewiesen. Ein Admin sollte Client-ID und Client-Secret prüfen."}
"The provider then decides who is in it.": {pl: "O jej składzie decyduje wtedy dostawca.", de: "Der Anbieter bestimmt dann, wer ihr angehört."}
"The provider works, but you keep signing in with your password: you are an owner, and either it may not sign in owners or you are in other organizations too.": {pl: "Dostawca działa, ale nadal logujesz się hasłem: masz rolę właściciela, a dostawca nie może logować właścicieli albo należysz też do innych organizacji.", de: "Der Anbieter funktioniert, doch Sie melden sich weiter mit Passwort an: Sie sind Eigentümer, und entweder darf er keine Eigentümer anmelden oder Sie gehören weiteren Organisationen an."}
"The provider's answer could not be verified.": {pl: "Nie udało się zweryfikować odpowiedzi dostawcy.", de: "Die Antwort des Anbieters ließ sich nicht verifizieren."}
"The token is revoked.": {pl: "Unieważniono token.", de: "Das Token wurde widerrufen."}
"The token was made by %s, and works while they are an owner or an admin.": {pl: "Token pochodzi od: %s. Działa, dopóki ta osoba jest właścicielem lub administratorem.", de: "Das Token stammt von %s und gilt, solange diese Person Eigentümer oder Admin ist."}
"There is no token, so provisioning is off.": {pl: "Nie ma tokenu, więc synchronizacja jest wyłączona.", de: "Es gibt kein Token, daher ist die Provisionierung aus."}
"This member or this account at the provider is linked to another already.": {pl: "To konto albo konto u dostawcy jest już powiązane z innym.", de: "Dieses Mitglied oder dieses Konto beim Anbieter ist bereits anderweitig verknüpft."}
"This organization requires single sign-on.": {pl: "Ta organizacja wymaga logowania jednokrotnego.", de: "Diese Organisation verlangt Single Sign-on."}
"This provider signs in owners, so only an owner can change it.": {pl: "Ten dostawca loguje właścicieli, więc zmienić go może tylko właściciel.", de: "Dieser Anbieter meldet Eigentümer an, daher kann ihn nur ein Eigentümer ändern."}
"Trust addresses that are not marked as verified": {pl: "Ufaj adresom nieoznaczonym jako zweryfikowane", de: "Adressen ohne Bestätigungsvermerk vertrauen"}
"With SCIM, your provider adds members and groups, and deactivating someone there ends all that they hold here.": {pl: "Przez SCIM dostawca dodaje członków i grupy, a dezaktywacja osoby u dostawcy odbiera jej tu cały dostęp.", de: "Über SCIM legt Ihr Anbieter Mitglieder und Gruppen an. Wer dort deaktiviert wird, verliert hier jeden Zugang."}
"You have accounts or other organizations here. Sign in with your password once, and link the provider from there.": {pl: "Masz tu własne konta lub inne organizacje. Zaloguj się raz hasłem i wtedy powiąż konto z dostawcą.", de: "Sie haben hier eigene Konten oder weitere Organisationen. Melden Sie sich einmal mit Ihrem Passwort an und verknüpfen Sie dann den Anbieter."}
"You have no access to this organization. Ask an admin to invite you.": {pl: "Nie masz dostępu do tej organizacji. Poproś administratora o zaproszenie.", de: "Sie haben keinen Zugang zu dieser Organisation. Bitten Sie einen Admin um eine Einladung."}
"You were removed from this organization. Only an admin can bring you back.": {pl: "Usunięto Cię z tej organizacji. Dostęp może przywrócić tylko administrator.", de: "Sie wurden aus dieser Organisation entfernt. Nur ein Admin kann Sie wieder aufnehmen."}
"Your account is linked to %s.": {pl: "Twoje konto jest powiązane z %s.", de: "Ihr Konto ist mit %s verknüpft."}
"Your account is not linked to %s.": {pl: "Twoje konto nie jest powiązane z %s.", de: "Ihr Konto ist nicht mit %s verknüpft."}
"Your password was set with a link from an admin. Sign in with it once, and link the provider from there. If you did not choose it, ask for a new link.": {pl: "Twoje hasło ustawiono za pomocą linku od administratora. Zaloguj się nim raz i wtedy powiąż konto z dostawcą. Jeśli nie znasz tego hasła, poproś o nowy link.", de: "Ihr Passwort wurde über den Link eines Admins festgelegt. Melden Sie sich einmal damit an und verknüpfen Sie dann den Anbieter. Wenn Sie es nicht selbst gewählt haben, bitten Sie um einen neuen Link."}
"or": {pl: "lub", de: "oder"}
