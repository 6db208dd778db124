package console_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/console/locale"
)

func TestTheDoctorIsTranslated(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "../doctor/ailments.go", nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.BasicLit); ok {
			if text := textOf(literal); text != "%s" && !locale.Knows(text) {
				t.Errorf("no translations: %q", text)
			}
		}
	}
}
