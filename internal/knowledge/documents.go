package knowledge

import (
	"cmp"
	"context"
	"io"
	"strconv"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/document"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// The statuses of a document.
const (
	Queued   = "queued"
	Indexing = "indexing"
	Ready    = "ready"
	Failed   = "failed"
)

// Document is a file in a base.
type Document struct {
	ID           string          `json:"id"`
	CollectionID string          `json:"collection_id"`
	Name         string          `json:"name"`
	Format       document.Format `json:"format"`
	Bytes        int64           `json:"bytes"`
	Status       string          `json:"status" enum:"queued,indexing,ready,failed"`
	Failure      *Failure        `json:"problem,omitempty" doc:"Why it failed."`
	Passages     int64           `json:"passages" doc:"How many a search can find. Those of a replaced file stay until the new one is ready."`
	AddedBy      string          `json:"added_by"`
	AddedAt      db.Time         `json:"added_at"`
	OrgID        string          `json:"-"`
	UploadID     string          `json:"-"`
	Attempts     int             `json:"-"`
	FirstPassage int64           `json:"-"`
}

func (d Document) span() span { return span{d.FirstPassage, d.FirstPassage + d.Passages} }

// Upload says what a file is.
type Upload struct {
	Name    string          `query:"name" doc:"What results cite it as, such as handbook.pdf."`
	Format  document.Format `query:"format" enum:"markdown,text,html,pdf,docx" doc:"Needed only if the name's ending does not say."`
	Replace bool            `query:"replace" doc:"Replace a document that has its name."`
	// Size is what the sender says that it is, or 0.
	Size int64
}

const selectDocuments = `SELECT * FROM documents WHERE org_id = $1 AND collection_id = $2`

func (c Collection) document(ctx context.Context, q db.Querier, ref string) (Document, error) {
	return db.One[Document](ctx, q, "document", `
		SELECT * FROM documents WHERE org_id = $1 AND (collection_id = $2 AND id = $3 OR collection_id = $2 AND name = $3)
		ORDER BY id = $3 DESC LIMIT 1`, c.OrgID, c.ID, ref)
}

// replacedBy returns the document that an upload takes the place of, which has no id if there is none.
func (c Collection) replacedBy(ctx context.Context, q db.Querier, in Upload) (Document, error) {
	earlier, err := db.One[Document](ctx, q, "document", selectDocuments+` AND name = $3`, c.OrgID, c.ID, in.Name)
	switch {
	case fault.KindOf(err) == fault.NotFound:
		return Document{}, nil
	case err == nil && !in.Replace:
		err = fault.Taken("name", "there is a document %s already", in.Name)
	}
	return earlier, err
}

// Add stores a file, and queues it to be indexed. Nothing is read of one that its name, size or sender rules out.
func (b *Bases) Add(ctx context.Context, actor *identity.Actor, ref string, in Upload, file io.Reader) (added Document, err error) {
	c, err := find(ctx, b.DB.Read, actor, ref, identity.EditCollections)
	if err != nil {
		return added, err
	} else if actor.ReadOnly {
		return added, identity.ErrReadOnly
	} else if in.Size > b.MaxBytes {
		return added, b.tooLarge()
	}
	if in.Name, err = identity.Name("name", in.Name); err != nil {
		return added, err
	}
	format, formatErr := document.FormatOf(in.Name, in.Format)
	if _, err = c.replacedBy(ctx, b.DB.Read, in); err != nil || formatErr != nil {
		return added, cmp.Or(formatErr, err)
	}
	uploadID := db.NewID("upl")
	size, err := b.receive(ctx, c.OrgID, uploadID, file)
	if err == nil {
		err = b.change(ctx, actor, c.ID, func(tx *identity.Tx, c Collection) error {
			tx.AffectsOnly("")
			earlier, err := c.replacedBy(tx.Ctx, tx, in)
			if err != nil {
				return err
			}
			added = Document{
				ID: cmp.Or(earlier.ID, db.NewID("doc")), OrgID: c.OrgID, CollectionID: c.ID, Name: in.Name, Format: format, Bytes: size,
				UploadID: uploadID, Status: Queued, Passages: earlier.Passages, AddedBy: actor.MemberID, AddedAt: db.Now(),
			}
			tx.Check(discard(tx.Ctx, tx, c.OrgID, earlier.UploadID))
			queue(tx, added)
			return nil
		})
	}
	if err != nil {
		ctx := context.WithoutCancel(ctx)
		_ = b.DB.Transact(ctx, func(tx *sqlx.Tx) error { return discard(ctx, tx, c.OrgID, uploadID) }) // Or else its time runs out.
	}
	return added, err
}

func queue(tx *identity.Tx, d Document) {
	tx.DoNamed(`UPDATE uploads SET discard_at = NULL WHERE org_id = :org_id AND id = :upload_id`, d)
	tx.DoNamed(`
		INSERT INTO documents (id, org_id, collection_id, name, format, bytes, upload_id, status, added_by, added_at)
		VALUES (:id, :org_id, :collection_id, :name, :format, :bytes, :upload_id, :status, :added_by, :added_at)
		ON CONFLICT (id) DO UPDATE SET format = excluded.format, bytes = excluded.bytes, upload_id = excluded.upload_id, status = excluded.status,
			added_by = excluded.added_by, added_at = excluded.added_at, failure = NULL, attempts = 0`, d)
	tx.Record("document.add", d.ID, audit.Details{"collection_id": d.CollectionID, "name": d.Name, "bytes": d.Bytes})
}

func (b *Bases) changeDocument(ctx context.Context, actor *identity.Actor, ref, documentRef, action string, f func(*identity.Tx, Document)) (d Document, err error) {
	err = b.change(ctx, actor, ref, func(tx *identity.Tx, c Collection) error {
		tx.AffectsOnly("")
		if d, err = c.document(tx.Ctx, tx, documentRef); err == nil {
			f(tx, d)
			tx.Record(action, d.ID, audit.Details{"collection_id": c.ID, "name": d.Name})
		}
		return err
	})
	return d, err
}

// Retry queues a document that failed. Any other stays as it is.
func (b *Bases) Retry(ctx context.Context, actor *identity.Actor, ref, documentRef string) (Document, error) {
	d, err := b.changeDocument(ctx, actor, ref, documentRef, "document.retry", func(tx *identity.Tx, d Document) {
		tx.Do(`UPDATE documents SET status = $3, failure = NULL, attempts = 0 WHERE org_id = $1 AND id = $2 AND status = $4`, d.OrgID, d.ID, Queued, Failed)
	})
	if d.Status == Failed {
		d.Status, d.Failure = Queued, nil
	}
	return d, err
}

// Remove deletes a document. No search finds it from then on, and the job erases its passages.
func (b *Bases) Remove(ctx context.Context, actor *identity.Actor, ref, documentRef string) error {
	_, err := b.changeDocument(ctx, actor, ref, documentRef, "document.delete", func(tx *identity.Tx, d Document) {
		tx.DoNamed(`DELETE FROM documents WHERE org_id = :org_id AND id = :id`, d)
		tx.Check(retire(tx.Ctx, tx, d))
	})
	return err
}

// Document returns a document.
func (b *Bases) Document(ctx context.Context, actor *identity.Actor, ref, documentRef string) (Document, error) {
	c, err := find(ctx, b.DB.Read, actor, ref, identity.ViewCollections)
	if err != nil {
		return Document{}, err
	}
	return c.document(ctx, b.DB.Read, documentRef)
}

// DocumentFilter asks for a page of a base's documents.
type DocumentFilter struct {
	db.Paging
	Status string `query:"status" enum:"queued,indexing,ready,failed"`
}

// Documents returns a page of a base's documents, newest first.
func (b *Bases) Documents(ctx context.Context, actor *identity.Actor, ref string, f DocumentFilter) (page db.Page[Document], err error) {
	c, err := find(ctx, b.DB.Read, actor, ref, identity.ViewCollections)
	if err != nil {
		return page, err
	}
	documents, err := db.All[Document](ctx, b.DB.Read, selectDocuments+` AND $3 IN ('', status) AND ($4 = '' OR id < $4) ORDER BY id DESC LIMIT $5`,
		c.OrgID, c.ID, f.Status, f.Cursor, f.Limit+1)
	return db.Cut(documents, f.Paging, func(d Document) string { return d.ID }), err
}

// Passage is a part of a document, with what it takes to cite it.
type Passage struct {
	CollectionID string `json:"collection_id"`
	DocumentID   string `json:"document_id"`
	Document     string `json:"document" doc:"Its name."`
	Position     int64  `json:"passage" doc:"Its number in the document, from 1."`
	Page         int    `json:"page,omitempty" doc:"In a PDF."`
	Heading      string `json:"heading,omitempty" doc:"Those that it is under."`
	Text         string `json:"text"`
	Number       int64  `json:"-"`
}

// selectPassages leaves out what is hidden, because no document claims that.
const selectPassages = `
	SELECT p.collection_id, p.document_id, d.name AS document, p.number - d.first_passage + 1 AS position, p.page, p.heading, p.text, p.number
	FROM passages p JOIN documents d ON d.id = p.document_id AND p.number >= d.first_passage AND p.number < d.first_passage + d.passages
	WHERE p.org_id = $1 AND p.collection_id = $2`

// Passages returns a page of a document's text. The cursor is the number of the passage before.
func (b *Bases) Passages(ctx context.Context, actor *identity.Actor, ref, documentRef string, p db.Paging) (db.Page[Passage], error) {
	d, err := b.Document(ctx, actor, ref, documentRef)
	if err != nil {
		return db.Page[Passage]{}, err
	}
	after, err := strconv.ParseUint(cmp.Or(p.Cursor, "0"), 10, 32)
	if err != nil {
		return db.Page[Passage]{}, fault.Field("cursor", "cursor must be a next_cursor from an earlier page")
	}
	passages, err := b.passagesOf(ctx, d, int64(after), p.Limit+1)
	return db.Cut(passages, p, func(p Passage) string { return strconv.FormatInt(p.Position, 10) }), err
}

func (b *Bases) passagesOf(ctx context.Context, d Document, after int64, count int) ([]Passage, error) {
	first := d.FirstPassage + after
	return db.All[Passage](ctx, b.DB.Read, selectPassages+` AND p.number >= $3 AND p.number < $4 ORDER BY p.number`,
		d.OrgID, d.CollectionID, first, min(first+int64(count), d.span().EndPassage))
}
