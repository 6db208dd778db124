package doctor

// The console shows these, so a test there wants a translation of every text in this file.
var (
	unreadableDatabase = Ailment{Database, Failed, "it cannot be read: %s",
		"Check --database-url and that PostgreSQL runs, or that this user may read and write --data."}
	noInstall = Ailment{Database, Warning, "it holds no install yet",
		"The first start makes one. If you expected one here, check --data and --database-url."}
	newerFormat = Ailment{Database, Failed, "a newer Jackfield wrote it (format %d; this one reads up to %d)",
		"Run the newer release, or restore a backup from before the upgrade."}
	olderFormat = Ailment{Database, Warning, "it has an earlier release's format, and the next start will migrate it",
		"Run jackfield db backup first: the earlier release cannot open it afterwards."}
	corrupt = Ailment{Database, Failed, "it is damaged: %s",
		"Stop Jackfield, move the database away, and run jackfield db restore with your latest backup."}
	unwritable = Ailment{Database, Failed, "it cannot be written: %s",
		"Free some space, and check that this user may write there."}
	logStuck = Ailment{Database, Failed, "the call log cannot be written, so calls that change things are refused",
		"Free some space, and check that this user may write there."}
	littleSpace = Ailment{Database, Warning, "its disk has only %d MiB free",
		"Free some space, or set --call-retention-days and --run-retention-days."}
	standby = Ailment{Database, Failed, "PostgreSQL takes no writes at this address",
		"Point --database-url at the primary."}
	wrongEncoding = Ailment{Database, Failed, "its encoding is %s",
		"Back it up, and restore it into a database whose encoding is UTF8."}
	clocksDiffer = Ailment{Database, Warning, "its clock and this machine's are %s apart",
		"Keep every machine's clock set, with NTP for example: claims and expiries depend on it."}

	keyUnusable = Ailment{MasterKey, Failed, "%s",
		"Put back the key that the database was made with, before Jackfield next starts. Without it, no secret opens."}
	keyMalformed = Ailment{MasterKey, Failed, "%s",
		"Correct it, or unset it and let the first start make one."}
	keyExposed = Ailment{MasterKey, Warning, "other users of this machine may read it",
		"Give the file the mode 0600."}
	secretsBroken = Ailment{MasterKey, Failed, "some secrets do not open (%d), among them: %s",
		"They were changed in the database. Enter them again, or restore a backup."}

	unreached = Ailment{PublicURL, Failed, "it does not answer: %s",
		"Check the name, the certificate and the proxy, or correct --public-url."}
	hostRefused = Ailment{PublicURL, Failed, "Jackfield does not take this host for its own",
		"Set --public-url to this address, and have the proxy pass the Host header on."}
	notJackfield = Ailment{PublicURL, Failed, "the answer (HTTP %d) is not Jackfield's",
		"Have the proxy send everything below this address to Jackfield, or correct --public-url."}
	anotherInstall = Ailment{PublicURL, Failed, "another Jackfield answers there, with another master key",
		"Have the proxy send everything below this address to Jackfield, or correct --public-url."}
	publicURLIsLocal = Ailment{PublicURL, Failed, "Jackfield tells people and hosts to use %s",
		"Set --public-url to this address, and have the proxy pass the Host header on."}
	unencrypted = Ailment{PublicURL, Warning, "keys and passwords cross the network unencrypted",
		"Use --tls-cert or --acme, or put a proxy with TLS in front, and give --public-url https."}
	wellKnownLost = Ailment{PublicURL, Warning, "%s does not reach Jackfield, so some hosts cannot sign in",
		"Have the proxy send /.well-known/oauth-* to Jackfield too, outside the public URL's path."}

	authorizationLost = Ailment{Proxy, Failed, "the Authorization header does not arrive, so no key works",
		"Have the proxy pass that header on."}
	proxyUntrusted = Ailment{Proxy, Warning, "the proxy at %s is not trusted, so all clients share one limit on attempts",
		"Add its address to --trusted-proxies."}
	clientUnnamed = Ailment{Proxy, Warning, "the proxy does not name its clients, so all share one limit on attempts",
		"Have it append its peer to X-Forwarded-For."}

	buffered = Ailment{Streaming, Failed, "a proxy holds events back until their stream ends, so progress, questions and chat replies come late or never",
		"Turn off its buffering and compression of text/event-stream; in nginx, set proxy_buffering off."}
	streamCut = Ailment{Streaming, Failed, "a proxy ends streams early",
		"Give it a read timeout longer than --keep-alive."}

	expired = Ailment{Certificate, Failed, "it expired on %s",
		"Renew it. Jackfield takes up new files by itself; with --acme, its log says why renewal fails."}
	expiring = Ailment{Certificate, Warning, "it expires on %s",
		"Renew it. Jackfield takes up new files by itself; with --acme, its log says why renewal fails."}

	replicaUnreached = Ailment{Replica, Failed, "replica %s cannot reach it: %s",
		"Let replicas reach each other's --peer-listen address, and give that a fixed port if a firewall is between them."}
	replicaDiffers = Ailment{Replica, Failed, "its public URL is %s",
		"Start every replica with the same settings."}
	replicaVersion = Ailment{Replica, Warning, "it runs version %s",
		"Finish the upgrade, so that all replicas run one release."}

	serverDown = Ailment{Server, Failed, "%s",
		"Check that it runs, and its address and credential. Its page, or jackfield connections get, has the details."}
	serverSignIn = Ailment{Server, Warning, "it waits for someone to sign in",
		"Sign in on its page, or with jackfield connections authorize."}
	modelDown = Ailment{Model, Failed, "%s",
		"Check its key, address and name under Settings, or with jackfield models update."}
)
