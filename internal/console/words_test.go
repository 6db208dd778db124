package console_test

import (
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/jackfield-mcp/jackfield/internal/console/locale"
)

// phrases returns every constant that the console uses as a phrase.
func phrases(t *testing.T) map[string]bool {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedTypes | packages.NeedSyntax | packages.NeedTypesInfo}, ".")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("the console does not load: %v", err)
	}
	phrase, found := loaded[0].Types.Scope().Lookup("phrase").Type(), map[string]bool{}
	for _, expression := range loaded[0].TypesInfo.Types {
		if expression.Value != nil && types.Identical(expression.Type, phrase) {
			found[constant.StringVal(expression.Value)] = true
		}
	}
	delete(found, "")
	return found
}

var verb = regexp.MustCompile(`%(?:\.\d+)?(?:\[\d\])?([a-zA-Z%])`)

func verbsOf(format string) (verbs []string) {
	for _, match := range verb.FindAllStringSubmatch(format, -1) {
		verbs = append(verbs, match[1])
	}
	slices.Sort(verbs)
	return verbs
}

func TestEveryPhraseIsTranslated(t *testing.T) {
	used := phrases(t)
	if !used["Sign out"] {
		t.Fatal("the search for phrases misses a known one")
	}
	for key := range used {
		if !locale.Knows(key) {
			t.Errorf("no translations: %q", key)
		}
	}
}

func TestTranslationsAreWhole(t *testing.T) {
	byFile, err := locale.Read()
	if err != nil {
		t.Fatal(err)
	}
	fileOf := map[string]string{}
	for file, texts := range byFile {
		for key, translations := range texts {
			if other := fileOf[key]; other != "" {
				t.Errorf("%q is in %s and in %s, and either may win", key, other, file)
			}
			fileOf[key] = file
			for i, language := range locale.Languages {
				forms := translations[language.Code]
				if len(forms) == 0 && i > 0 || len(forms) > 1 && len(forms) != len(language.Plurals) {
					t.Errorf("%s: %q has %d forms in %s", file, key, len(forms), language.Name)
				}
				for _, form := range forms {
					if form == "" || !slices.Equal(verbsOf(form), verbsOf(key)) {
						t.Errorf("%s: %q does not take the arguments of %q", file, form, key)
					}
				}
			}
		}
	}
}
