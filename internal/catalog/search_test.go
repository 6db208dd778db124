package catalog

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/serverjson"
)

func hosted(name, title, description, url string) serverjson.Record {
	return serverjson.Record{Server: serverjson.Server{
		Name: name, Title: title, Description: description, Remotes: []serverjson.Remote{{Type: serverjson.Streamable, URL: url}},
	}}
}

// mirroring returns a catalogue with the built-in entries and these records. It has no way to dial.
func mirroring(t testing.TB, records ...serverjson.Record) *Catalog {
	t.Helper()
	c := New(Options{DB: dbtest.Open(t, dbtest.Migrated(t))})
	err := c.DB.Transact(t.Context(), func(tx *sqlx.Tx) error {
		for batch := range slices.Chunk(records, batchSize) {
			var names []string
			var rows []row
			for _, r := range batch {
				if entry, ok := entryOf(r); ok {
					names, rows = append(names, r.Server.Name), append(rows, rowOf(entry))
				}
			}
			if _, err := replace(t.Context(), tx, append(names, "none"), rows, "first"); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func (c *Catalog) mustSearch(t testing.TB, q Query) Results {
	t.Helper()
	results, err := c.Search(t.Context(), new(identity.Actor), q)
	if err != nil || results.Items == nil {
		t.Fatalf("%+v: %v, %v", q, results, err)
	}
	return results
}

func keysOf(entries []Entry) (keys []string) {
	for _, entry := range entries {
		keys = append(keys, entry.Key)
	}
	return keys
}

func namesOf(entries []Entry) (names []string) {
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	return names
}

func TestSearchRanksAndFilters(t *testing.T) {
	t.Parallel()
	c := mirroring(t,
		hosted("io.github.someone/mentions", "A", "Reads GitHub.", "https://a.test"), hosted("test.b/github-and-more", "", "", "https://b.test"),
		hosted("test.c/copy", "GitHub", "", "https://c.test"), hosted("test.d/my-github", "", "", "https://d.test"),
		hosted("io.github.someone/unrelated", "", "", "https://e.test"), hosted("test.f/x", "100% ŻÓŁW", `a_b c\d`, "https://f.test"),
	)
	for query, want := range map[Query][]string{
		{Text: " GitHub "}:                    {"GitHub", "DeepWiki", "GitHub", "my-github", "github-and-more", "A"},
		{Text: "postgres"}:                    {"PostgreSQL", "Neon", "Supabase"},
		{Text: "box", SignIn: "oauth"}:        {"Box", "Dropbox"},
		{Text: "github", SignIn: "none"}:      {"DeepWiki"},
		{Text: "github", Category: "data"}:    nil,
		{Text: "io.github.someone/unrelated"}: {"unrelated"},
		{Text: "%"}:                           {"100% ŻÓŁW"},
		{Text: "_"}:                           {"100% ŻÓŁW"},
		{Text: `\`}:                           {"100% ŻÓŁW"},
		{Text: "żółw"}:                        {"100% ŻÓŁW"},
		{Text: "g_thub"}:                      nil,
		{Text: "g%b"}:                         nil,
		{Text: "a\x00\xff"}:                   nil,
		{Page: math.MaxInt}:                   nil,
		{Text: "a", Page: math.MaxInt}:        nil,
	} {
		if got := namesOf(c.mustSearch(t, query).Items); !slices.Equal(got, want) {
			t.Errorf("%+v: got %q, want %q", query, got, want)
		}
	}
	key := c.mustSearch(t, Query{Text: "unrelated"}).Items[0].Key
	if got := keysOf(c.mustSearch(t, Query{Text: key}).Items); !slices.Equal(got, []string{key}) {
		t.Errorf("the key %s finds %q", key, got)
	}
}

func TestPagesAreTheWholeListInOrder(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string {
		letters := make([]byte, 1+random.IntN(5))
		for i := range letters {
			letters[i] = "abe"[random.IntN(3)]
		}
		return string(letters)
	}
	all, records := BuiltIn(), make([]serverjson.Record, 300)
	for i := range records {
		records[i] = hosted(fmt.Sprint("x.y/", i), word(), word()+[]string{"", " sql"}[i%2], fmt.Sprint("https://mirrored.test/", i))
		entry, _ := entryOf(records[i])
		all = append(all, entry)
	}
	c := mirroring(t, records...)
	if err := cmp.Or(c.stock(t.Context()), c.tally(t.Context(), []string{"ab", "e"})); err != nil {
		t.Fatal(err)
	}

	for _, q := range []Query{{}, {Text: "a"}, {Text: "ab"}, {Text: "bee"}, {Text: "e", Category: "data"}, {Category: "other"}} {
		tier := func(e Entry) int {
			name := strings.ToLower(e.Name)
			return slices.Index([]bool{name == q.Text, strings.Contains(name, q.Text), strings.Contains(rowOf(e).Words, q.Text)}, true)
		}
		want := slices.DeleteFunc(slices.Clone(all), func(e Entry) bool { return tier(e) < 0 || cmp.Or(q.Category, e.Category) != e.Category })
		var got []Entry
		for q.Page = 1; q.Page <= len(want)/PageSize+2; q.Page++ {
			page := c.mustSearch(t, q)
			if page.Total != len(want) || len(page.Items) != min(PageSize, len(want)-len(got)) {
				t.Fatalf("%+v: %d of %d, want %d in all", q, len(page.Items), page.Total, len(want))
			}
			got = append(got, page.Items...)
		}
		inOrder := slices.IsSortedFunc(got, func(a, b Entry) int {
			if a.Source != b.Source || q.Text == "" {
				return cmp.Compare(a.Source, b.Source)
			}
			return cmp.Or(tier(a)-tier(b), len(a.Name)-len(b.Name))
		})
		if !inOrder || !slices.Equal(slices.Sorted(slices.Values(keysOf(got))), slices.Sorted(slices.Values(keysOf(want)))) {
			t.Errorf("%+v: got %q", q, namesOf(got))
		}
	}
}

func TestATallyDoesNotOutliveAChange(t *testing.T) {
	t.Parallel()
	c := mirroring(t, hosted("a/one", "", "A zebra.", "https://one.test"), hosted("a/two", "", "Zebras.", "https://two.test"))
	texts := commonTexts(append(strings.Fields("zebra zebra zebra rare"), make([]string, 20)...))
	if len(texts) != len("zebra")*(len("zebra")+1)/2 || !slices.Contains(texts, "zebra") {
		t.Fatalf("common are %q", texts)
	}
	if err := cmp.Or(c.stock(t.Context()), c.tally(t.Context(), texts)); err != nil {
		t.Fatal(err)
	}
	before := c.mustSearch(t, Query{Text: "zebra"})
	err := c.DB.Transact(t.Context(), func(tx *sqlx.Tx) error {
		_, err := replace(t.Context(), tx, []string{"a/one"}, nil, "second")
		return err
	})
	if after := c.mustSearch(t, Query{Text: "zebra"}); err != nil || before.Total != 2 || after.Total != 1 {
		t.Errorf("%d, then %d; %v", before.Total, after.Total, err)
	}
}

func TestOneEntryStaysAtAnAddress(t *testing.T) {
	t.Parallel()
	notion, _ := Lookup("notion")
	c := mirroring(t,
		hosted("test.twin/longer", "", "", "https://TWIN.test:443/mcp/"), hosted("test.twin/short", "", "", "https://twin.test/mcp"),
		hosted("a/twin-of-curated", "", "", notion.URL),
		hosted("test.twin/own", "", "", "https://{host}/mcp"), hosted("test.twin/own-too", "", "", "https://{host}/mcp"),
	)
	if got := namesOf(c.mustSearch(t, Query{Text: "twin"}).Items); !slices.Equal(got, []string{"own", "short", "own-too"}) {
		t.Errorf("got %q", got)
	}
}

func TestAtDomain(t *testing.T) {
	t.Parallel()
	c := mirroring(t, hosted("a/below", "", "", "https://mcp.shop.test/x"), hosted("a/at", "", "", "https://shop.test:8443"), hosted("a/other", "", "", "https://myshop.test"))
	for domain, want := range map[string][]string{"Shop.test.": {"at", "below"}, "notion.com": {"Notion"}, "%": nil, "": nil} {
		if got, err := c.AtDomain(t.Context(), new(identity.Actor), domain); err != nil || !slices.Equal(namesOf(got), want) {
			t.Errorf("%q: got %q, %v", domain, namesOf(got), err)
		}
	}
}

func TestANewReleasesEntriesReplaceTheOld(t *testing.T) {
	t.Parallel()
	c := mirroring(t)
	c.mustSearch(t, Query{})
	next := New(Options{DB: c.DB, Curated: []Entry{{Key: "notion", Name: "Moved", URL: "https://moved.test"}}})
	if got := next.mustSearch(t, Query{}); got.Total != 1 || got.Items[0].URL != "https://moved.test" {
		t.Errorf("got %+v", got)
	}
}
