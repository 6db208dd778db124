package channel

import (
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/jackfield-mcp/jackfield/internal/console/locale"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/scan"
)

// words puts an English printf format in someone's language.
type words func(format string, args ...any) string

func wordsIn(language string) words {
	return func(format string, args ...any) string { return locale.For(language).Sprintf(format, args...) }
}

func (t words) refusal(err error) string {
	why := fault.All(err)[0]
	return t(why.Format, why.Args...)
}

// prefix returns as much of a text as has that many UTF-16 units, in which services count.
func prefix(text string, units int) string {
	for i, r := range text {
		if units -= utf16.RuneLen(r); units < 0 {
			return text[:i]
		}
	}
	return text
}

// Clip returns as much of a text as has that many UTF-16 units, and shows where it has cut.
func Clip(text string, units int) string {
	if prefix(text, units) == text {
		return text
	}
	return prefix(text, units-1) + "…"
}

// oneLine makes a name that someone else chose short, with nothing hidden in it.
func oneLine(text string) string {
	const longest = 200
	return Clip(scan.Revealed(strings.Join(strings.Fields(text), " ")), longest)
}

const longestFence = 10

var fenceLine = regexp.MustCompile("(?m)^ {0,3}(`{3,10}|~{3,10})([^`~\n].*)?$")

// split cuts Markdown into at most so many parts of so many units, at the widest gaps that it finds.
// A code block that is cut is closed, and opened again in the next part.
func split(text string, units, most int) (parts []string, isWhole bool) {
	fence := ""
	for strings.TrimSpace(text) != "" {
		if len(parts) == most {
			return parts, false
		}
		head := prefix(text, units-2*(longestFence+1))
		for _, gap := range []string{"\n\n", "\n", " "} {
			if at := strings.LastIndex(head, gap); len(head) < len(text) && at > len(head)/2 {
				head = head[:at+len(gap)]
				break
			}
		}
		part := head
		if text = text[len(head):]; fence != "" {
			part = fence + "\n" + head
		}
		if fence = fenceAfter(fence, head); fence != "" {
			part = strings.TrimSuffix(part, "\n") + "\n" + fence
		}
		if strings.TrimSpace(head) != "" {
			parts = append(parts, part)
		}
	}
	return parts, true
}

// fenceAfter returns the fence of the code block that is open after a text, given the one that was open before it.
func fenceAfter(open, text string) string {
	for _, line := range fenceLine.FindAllStringSubmatch(text, -1) {
		if open == "" {
			open = line[1]
		} else if strings.HasPrefix(line[1], open) && strings.TrimSpace(line[2]) == "" {
			open = ""
		}
	}
	return open
}
