"Channels": {pl: "Kanały", de: "Kanäle"}
"Slack and Telegram": {pl: "Slack i Telegram", de: "Slack und Telegram"}
"Your chat accounts": {pl: "Twoje konta w komunikatorach", de: "Ihre Chat-Konten"}
