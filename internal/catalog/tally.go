package catalog

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

// A tally is a search's counts by shelf, made ahead for a text that too many entries contain for the sieve to be of use.
// Any change to what is offered deletes them all, and searches count for themselves until they are made again.
const (
	talliesFrom    = 10_000 // entries; fewer are counted soon enough
	maxTallies     = 250
	maxTalliedText = 20 // characters
	sampleSize     = 400
)

// tallyIfLarge makes the tallies of a large catalogue that has none.
func (c *Catalog) tallyIfLarge(ctx context.Context) error {
	isDue, err := db.Any(ctx, c.DB.Read, `
		SELECT 1 FROM catalog_offers WHERE NOT EXISTS (SELECT 1 FROM catalog_tallies WHERE counts <> '') LIMIT 1 OFFSET $1`, talliesFrom)
	if err != nil || !isDue {
		return err
	}
	sample, err := db.All[string](ctx, c.DB.Read, `SELECT words FROM catalog_offers ORDER BY random() LIMIT $1`, sampleSize)
	if err != nil {
		return err
	}
	return c.tally(ctx, commonTexts(sample))
}

// tally counts outside the writer's transactions. Its row is stored first, so that a change meanwhile leaves none to fill in.
func (c *Catalog) tally(ctx context.Context, texts []string) error {
	maker := db.NewID("tally")
	for _, text := range texts {
		_, err := c.DB.Exec(ctx, `
			INSERT INTO catalog_tallies (query, maker, counts) VALUES ($1, $2, '') ON CONFLICT (query) DO UPDATE SET maker = excluded.maker`, text, maker)
		if err != nil {
			return err
		}
		s := &search{q: c.DB.Read, condition: unfiltered}
		s.lookFor(text)
		counts, err := s.countByShelf(ctx)
		if err != nil {
			return err
		}
		encoded, err := db.JSON(counts)
		if err == nil {
			_, err = c.DB.Exec(ctx, `UPDATE catalog_tallies SET counts = $1 WHERE query = $2 AND maker = $3`, encoded, text, maker)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// shelfCounts is countByShelf, from a tally if there is one.
func (s *search) shelfCounts(ctx context.Context) (counts []shelfCount, err error) {
	if s.condition == unfiltered {
		tallies, err := db.All[string](ctx, s.q, `SELECT counts FROM catalog_tallies WHERE query = $1 AND counts <> ''`, s.text)
		if err != nil {
			return nil, err
		} else if len(tallies) > 0 {
			err = db.ScanJSON(tallies[0], &counts)
			return counts, err
		}
	}
	return s.countByShelf(ctx)
}

// commonTexts returns the queries that most of a sample contain, down to a tenth of it.
func commonTexts(sample []string) []string {
	common := map[string]int{"": len(sample)}
	for length := 1; length <= maxTalliedText; length++ {
		found := map[string]int{}
		for _, words := range sample {
			letters, seen := []rune(words), map[string]bool{}
			for end := length; end <= len(letters); end++ {
				if common[string(letters[end-length:end-1])] > 0 {
					seen[string(letters[end-length:end])] = true
				}
			}
			for text := range seen {
				found[text]++
			}
		}
		maps.DeleteFunc(found, func(_ string, entries int) bool { return entries*10 < len(sample) })
		maps.Copy(common, found)
	}
	maps.DeleteFunc(common, func(text string, _ int) bool { return text == "" || fold(text) != text })
	texts := slices.SortedFunc(maps.Keys(common), func(a, b string) int { return cmp.Or(common[b]-common[a], len(a)-len(b), cmp.Compare(a, b)) })
	return texts[:min(len(texts), maxTallies)]
}
