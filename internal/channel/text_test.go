package channel

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/jackfield-mcp/jackfield/internal/console/locale"
	"github.com/jackfield-mcp/jackfield/internal/scan"
)

func unitsIn(text string) int { return len(utf16.Encode([]rune(text))) }

func TestSplitKeepsEveryWordWithinTheLimit(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom([]string{"word", " ", "\n", "\n\n", "\n```go\n", "\n```\n", "\n~~~~\n", "żółć", "😀", strings.Repeat("😀", 60)})
	wordsOf := strings.NewReplacer("`", "", "~", "", " ", "", "\n", "").Replace
	rapid.Check(t, func(t *rapid.T) {
		text, units := strings.Join(rapid.SliceOfN(pieces, 0, 80).Draw(t, "text"), ""), rapid.IntRange(40, 300).Draw(t, "units")
		parts, isWhole := split(text, units, len(text))
		for _, part := range parts {
			if unitsIn(part) > units || strings.TrimSpace(part) == "" || !utf8.ValidString(part) {
				t.Fatalf("the part %q cannot be sent", part)
			}
		}
		if joined := strings.Join(parts, ""); !isWhole || wordsOf(joined) != wordsOf(text) {
			t.Fatalf("%q became %q", text, parts)
		}
	})
}

func TestSplitSaysWhenItHasLeftSomethingOut(t *testing.T) {
	t.Parallel()
	if parts, isWhole := split(strings.Repeat("word ", 1<<18), 100, 3); len(parts) != 3 || isWhole {
		t.Errorf("%d parts, and whole is %t", len(parts), isWhole)
	}
}

func TestArgumentsAreShownExactlyOrNotAtAll(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		value, room := rapid.String().Draw(t, "value")+"\U000E0041\u200b", rapid.IntRange(10, 200).Draw(t, "room")
		arguments, _ := json.Marshal(map[string]string{"a": value})
		shown := exactly(arguments, room)
		var read struct{ A string }
		if shown == "" && room < 12*unitsIn(value)+8 {
			return
		}
		if json.Unmarshal([]byte(shown), &read) != nil || read.A != value || unitsIn(shown) > room || strings.ContainsFunc(shown, scan.IsInvisible) {
			t.Fatalf("%s is shown as %q", arguments, shown)
		}
	})
}

func TestWhatABotSaysToMembersIsTranslated(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("*.go")
	found := 0
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			call, _ := node.(*ast.CallExpr)
			if call == nil {
				continue
			} else if name, _ := call.Fun.(*ast.Ident); name == nil || name.Name != "t" {
				continue
			}
			if literal, ok := call.Args[0].(*ast.BasicLit); ok {
				format, _ := strconv.Unquote(literal.Value)
				if found++; !locale.Knows(format) {
					t.Errorf("no translations: %q", format)
				}
			}
		}
	}
	if found == 0 {
		t.Error("the search for texts finds none")
	}
}
