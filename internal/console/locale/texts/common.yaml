"API keys": {pl: "Klucze API", de: "API-Schlüssel"}
"Actions for %s": {pl: "Działania: %s", de: "Aktionen für %s"}
"Activity": {pl: "Aktywność", de: "Aktivität"}
"Agents": {pl: "Agenci", de: "Agenten"}
"Audit log": {pl: "Dziennik zmian", de: "Audit-Protokoll"}
"Back to the start": {pl: "Wróć na początek", de: "Zurück zum Anfang"}
"Cancel": {pl: "Anuluj", de: "Abbrechen"}
"Close": {pl: "Zamknij", de: "Schließen"}
"Copied": {pl: "Skopiowano", de: "Kopiert"}
"Copy": {pl: "Kopiuj", de: "Kopieren"}
"Dark": {pl: "Ciemny", de: "Dunkel"}
"First page": {pl: "Pierwsza strona", de: "Erste Seite"}
"Groups": {pl: "Grupy", de: "Gruppen"}
"Jackfield cannot be reached. Check your connection and try again.": {pl: "Brak łączności z Jackfieldem. Sprawdź połączenie i spróbuj ponownie.", de: "Jackfield ist nicht erreichbar. Prüfen Sie Ihre Verbindung und versuchen Sie es erneut."}
"Jackfield failed; its log says why.": {pl: "Błąd Jackfielda; przyczyna jest w jego logu.", de: "In Jackfield ist ein Fehler aufgetreten; das Protokoll nennt den Grund."}
"Light": {pl: "Jasny", de: "Hell"}
"MCP clients": {pl: "Klienci MCP", de: "MCP-Clients"}
"MCP servers": {pl: "Serwery MCP", de: "MCP-Server"}
"Members": {pl: "Członkowie", de: "Mitglieder"}
"Menu of %s": {pl: "Menu: %s", de: "Menü von %s"}
"More of this list": {pl: "Dalsza część listy", de: "Weitere Einträge"}
"Never": {pl: "Nigdy", de: "Nie"}
"Next page": {pl: "Następna strona", de: "Nächste Seite"}
"Not found": {pl: "Nie znaleziono", de: "Nicht gefunden"}
"Organization": {pl: "Organizacja", de: "Organisation"}
"Pages": {pl: "Strony", de: "Seiten"}
"Roles": {pl: "Role", de: "Rollen"}
"Secrets": {pl: "Sekrety", de: "Geheimnisse"}
"Sections": {pl: "Sekcje", de: "Bereiche"}
"Settings": {pl: "Ustawienia", de: "Einstellungen"}
"Sign out": {pl: "Wyloguj się", de: "Abmelden"}
"Skip to content": {pl: "Przejdź do treści", de: "Zum Inhalt springen"}
"System": {pl: "Systemowy", de: "System"}
"That did not work": {pl: "Nie udało się", de: "Das hat nicht geklappt"}
"Theme": {pl: "Motyw", de: "Darstellung"}
"You": {pl: "Ty", de: "Mein Bereich"}
"You cannot open this": {pl: "Nie masz do tego dostępu", de: "Darauf haben Sie keinen Zugriff"}
"Your organizations": {pl: "Twoje organizacje", de: "Ihre Organisationen"}
"Profile": {pl: "Profil", de: "Profil"}
"the database cannot be reached; try again later": {pl: "brak łączności z bazą danych; spróbuj później", de: "die Datenbank ist nicht erreichbar; versuchen Sie es später erneut"}
"the database's disk is full": {pl: "dysk bazy danych jest pełny", de: "der Datenträger der Datenbank ist voll"}
"Agent": {pl: "Agent", de: "Agent"}
"Arguments": {pl: "Argumenty", de: "Argumente"}
"Person": {pl: "Osoba", de: "Person"}
"Request": {pl: "Żądanie", de: "Anfrage"}
"Result": {pl: "Wynik", de: "Ergebnis"}
"Succeeded": {pl: "Sukces", de: "Erfolgreich"}
"Tool": {pl: "Narzędzie", de: "Tool"}
"Add %s": {pl: "Dodaj: %s", de: "%s hinzufügen"}
"Add": {pl: "Dodaj", de: "Hinzufügen"}
"Create": {pl: "Utwórz", de: "Erstellen"}
"Name": {pl: "Nazwa", de: "Name"}
"Allow": {pl: "Zezwól", de: "Erlauben"}
"Expired": {pl: "Wygasło", de: "Abgelaufen"}
"Expires": {pl: "Wygasa", de: "Läuft ab"}
"Remove": {pl: "Usuń", de: "Entfernen"}
"Why": {pl: "Dlaczego", de: "Warum"}
"Connect %s": {pl: "Połącz: %s", de: "%s verbinden"}
"Access": {pl: "Dostęp", de: "Zugriff"}
"Member": {pl: "Członek", de: "Mitglied"}
"Last used": {pl: "Ostatnie użycie", de: "Zuletzt verwendet"}
"Actions": {pl: "Działania", de: "Aktionen"}
"Address": {pl: "Adres", de: "Adresse"}
"Sign in": {pl: "Zaloguj się", de: "Anmelden"}
"Added": {pl: "Dodano", de: "Hinzugefügt"}
"Removed": {pl: "Usunięto", de: "Entfernt"}
"Changes": {pl: "Zmiany", de: "Änderungen"}
"Accounts": {pl: "Konta", de: "Konten"}
"Delete": {pl: "Usuń", de: "Löschen"}
"Details": {pl: "Szczegóły", de: "Details"}
"Group": {pl: "Grupa", de: "Gruppe"}
"Save": {pl: "Zapisz", de: "Speichern"}
"Saved.": {pl: "Zapisano.", de: "Gespeichert."}
"Token": {pl: "Token", de: "Token"}
"Sign in to %s": {pl: "Logowanie do %s", de: "Bei %s anmelden"}
"Client ID": {pl: "Identyfikator klienta", de: "Client-ID"}
"Client secret": {pl: "Sekret klienta", de: "Client-Geheimnis"}
"Asking the provider…": {pl: "Pytanie dostawcy…", de: "Der Anbieter wird gefragt…"}
"Provider": {pl: "Dostawca", de: "Anbieter"}
"Edit": {pl: "Edytuj", de: "Bearbeiten"}
"Revoke": {pl: "Unieważnij", de: "Widerrufen"}
"Role": {pl: "Rola", de: "Rolle"}
