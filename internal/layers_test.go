package internal_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

const internalPrefix = "github.com/jackfield-mcp/jackfield/internal/"

// layers has the row of each package in the manual's table, from 1.
type layers map[string]int

func readLayers(t *testing.T) layers {
	t.Helper()
	manual, err := os.ReadFile("../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := layers{}
	for i, row := range regexp.MustCompile("(?m)^\\| `(.+?)` \\|").FindAllStringSubmatch(string(manual), -1) {
		for name := range strings.SplitSeq(row[1], "`, `") {
			rows[name] = i + 1
		}
	}
	return rows
}

// of is 0 for a package that has no row, and no parent with one.
func (l layers) of(name string) int {
	if name == "." || l[name] != 0 {
		return l[name]
	}
	return l.of(path.Dir(name))
}

func TestPackagesImportInTheOrderOfTheManual(t *testing.T) {
	rows := readLayers(t)
	for name := range rows {
		if _, err := os.Stat(name); err != nil {
			t.Errorf("the manual lists a package that does not exist: %v", err)
		}
	}
	err := fs.WalkDir(os.DirFS("."), ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go") {
			return err
		}
		source, err := parser.ParseFile(token.NewFileSet(), filepath.FromSlash(file), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		row := rows.of(path.Dir(file))
		if row == 0 {
			t.Errorf("the manual has no place for the package of %s", file)
			return nil
		}
		for _, spec := range source.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value) // It has been parsed.
			if name, isOurs := strings.CutPrefix(imported, internalPrefix); isOurs && rows.of(name) > row {
				t.Errorf("%s imports %s, which comes after it in the manual", file, name)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
