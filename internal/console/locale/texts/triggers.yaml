"A trigger of %s was paused": {pl: "Wyzwalacz agenta %s został wstrzymany", de: "Ein Auslöser von %s wurde pausiert"}
"It was paused because %s can no longer manage triggers or run the agent.": {pl: "Został wstrzymany, bo %s nie może już zarządzać wyzwalaczami albo uruchamiać tego agenta.", de: "Er wurde pausiert, weil %s keine Auslöser mehr verwalten oder den Agenten nicht mehr ausführen darf."}
