package movein

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/config"
	"github.com/jackfield-mcp/jackfield/internal/redact"
)

var (
	secretName   = regexp.MustCompile(`(?i)token|secret|passw|passphrase|credential|authorization|cookie|signature|bearer|api.?key|(^|[^a-z])(key|pat|pwd|pass|auth|dsn|sig)($|[^a-z])|(key|pass|pwd)$`)
	settingName  = regexp.MustCompile(`(?i)[^a-z](file|path|dir|mode|type|method|tokens)$`)
	settingValue = regexp.MustCompile(`(?i)^(bearer|basic|token|true|false|\d{1,3})?$`)
	// assignment matches NAME=value, --name=value, "Name: value" and "name": "value", also inside a longer text.
	assignment = regexp.MustCompile(`([\w-]+)["']?\s*[=:]\s*["']?([^\s"'&;?=]+( +[^\s"'&;?=]+)?)`)
)

// isSecret reports whether a setting spells out what is, by its name or its form, a secret.
func isSecret(name, value string) bool {
	value = strings.TrimSpace(config.WrittenOut(value))
	named := func(name, value string) bool {
		return secretName.MatchString(name) && !settingName.MatchString(name) && !settingValue.MatchString(value)
	}
	if named(name, value) || redact.MayHoldKey(value) && !isPath(value) {
		return true
	}
	found := assignment.FindAllStringSubmatch(value, -1)
	if option, setting, _ := strings.Cut(value, "="); strings.HasPrefix(option, "-") { // --env=NAME=value
		found = append(found, assignment.FindAllStringSubmatch(setting, -1)...)
	}
	return slices.ContainsFunc(found, func(parts []string) bool { return named(parts[1], parts[2]) })
}

var pathStart = regexp.MustCompile(`^(\.{0,2}/\w+/|~/|[A-Za-z]:\\)`)

func isPath(text string) bool { return pathStart.MatchString(text) }

// isSecretArgument also goes by the option before it.
func isSecretArgument(line []string, i int) bool {
	option := ""
	if i > 0 && strings.HasPrefix(line[i-1], "-") && !strings.Contains(line[i-1], "=") && !strings.HasPrefix(line[i], "-") {
		option = line[i-1]
	}
	return !strings.Contains(line[i], "@sha256:") && (isSecret(option, line[i]) || hasSecretWord(line[i]) || isJoinedPassword(line, i))
}

var (
	userOption = regexp.MustCompile(`^(-u|--user(name)?(=|$))`)
	// afterOtherP follows a -p that means something else: ports, a version, a path, a few more flags, or the rest of an option's name.
	afterOtherP = regexp.MustCompile(`^(\d{1,5}([.:-]\d{1,5})*(/tcp|/udp)?|[=./~].*|[A-Za-z]{1,3}|[a-z][A-Za-z_.-]*(=.*)?)$`)
)

// isJoinedPassword finds MySQL's -pPASSWORD. Right after a user's name it is one in any form, except a container's ports.
func isJoinedPassword(line []string, i int) bool {
	value, isP := strings.CutPrefix(config.WrittenOut(line[i]), "-p")
	if !isP || value == "" {
		return false
	}
	return !afterOtherP.MatchString(value) || !strings.Contains(value, ":") && slices.ContainsFunc(line[max(0, i-2):i], userOption.MatchString)
}

// hasSecretWord looks into a whole command line, such as a shell is given.
func hasSecretWord(text string) bool {
	words := strings.Fields(text)
	for i := range words {
		if len(words) > 1 && isSecretArgument(words, i) {
			return true
		}
	}
	return false
}

// plainSecrets says where an entry has them.
func plainSecrets(e config.HostEntry) (places []string) {
	if u, err := url.Parse(config.WrittenOut(e.URL)); err == nil && (u.User != nil || isSecret("", u.RawQuery) || redact.MayHoldKey(u.Path)) {
		places = append(places, "url")
	}
	for key, settings := range map[string]map[string]string{"headers": e.Headers, "env": e.Env} {
		for name, value := range settings {
			if !plainName.MatchString(name) { // A whole line may have been pasted as the name.
				places = append(places, key)
			} else if isSecret(name, value) {
				places = append(places, key+"."+name)
			}
		}
	}
	if hasSecretWord(e.Command) {
		places = append(places, "command")
	}
	for i := range e.Args {
		if isSecretArgument(e.Args, i) {
			places = append(places, fmt.Sprintf("args[%d]", i))
		}
	}
	return distinct(places)
}

// plainName has room for Windows's ProgramFiles(x86).
var plainName = regexp.MustCompile(`^[\w.()-]{1,100}$`)
