package console

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/approved"
	"github.com/jackfield-mcp/jackfield/internal/catalog"
	"github.com/jackfield-mcp/jackfield/internal/connection"
)

const connectedPerPage = 12

var categoryNames = map[string]phrase{
	"commerce": "Commerce", "communication": "Communication", "data": "Data", "development": "Development", "marketing-design": "Marketing and design",
	"observability": "Observability", "productivity": "Productivity", "project-management": "Project management", "other": "Other",
}

var signInNames = map[string]phrase{"oauth": "Browser sign-in", "token": "Token", "none": "No sign-in"}

func optionsOf(ctx context.Context, names map[string]phrase) (options []option) {
	for value, name := range names {
		options = append(options, option{value, t(ctx, name)})
	}
	slices.SortFunc(options, func(a, b option) int { return strings.Compare(a.Label, b.Label) })
	return options
}

// service is one server with the accounts through which it is connected. A custom server has an empty entry, and one account.
type service struct {
	catalog.Entry
	Accounts []connection.View
}

// servicesOf groups connections that are next to each other and to one catalogue entry.
func (v *visit) servicesOf(ctx context.Context, views []connection.View) (services []service, err error) {
	for _, view := range views {
		if last := len(services) - 1; last >= 0 && view.CatalogKey != "" && services[last].Key == view.CatalogKey {
			services[last].Accounts = append(services[last].Accounts, view)
		} else {
			entry, err := v.Catalog.Entry(ctx, view.CatalogKey)
			if err != nil {
				return nil, err
			}
			services = append(services, service{entry, []connection.View{view}})
		}
	}
	return services, nil
}

func sortByService(found []connection.Found) {
	slices.SortStableFunc(found, func(a, b connection.Found) int {
		return cmp.Or(strings.Compare(cmp.Or(a.CatalogKey, a.Name), cmp.Or(b.CatalogKey, b.Name)), strings.Compare(a.CatalogKey, b.CatalogKey))
	})
}

// matches reports whether a search of the catalogue should also find a connection.
func matches(f connection.Found, q catalog.Query) bool {
	entry, _ := catalog.Lookup(f.CatalogKey)
	return hasText(f.Name+" "+f.Label+" "+entry.Name, q.Text) &&
		cmp.Or(q.Category, entry.Category) == entry.Category && cmp.Or(q.SignIn, entry.SignIn) == entry.SignIn
}

func hasText(in, text string) bool {
	return strings.Contains(strings.ToLower(in), strings.ToLower(strings.TrimSpace(text)))
}

// numbered is where one page stands in a list that is paged by number.
type numbered struct {
	Param             string
	Page, Size, Total int
}

func (v *visit) numbered(param string, size int) numbered {
	page, _ := strconv.ParseInt(v.query(param), 10, 32)
	return numbered{Param: param, Page: max(1, int(page)), Size: size}
}

// cutPage returns a page of all; the last, if the list has become shorter.
func cutPage[T any](all []T, n *numbered) []T {
	n.Total, n.Page = len(all), min(n.Page, max(0, len(all)-1)/n.Size+1)
	return all[(n.Page-1)*n.Size : min(len(all), n.Page*n.Size)]
}

type gallery struct {
	Connected                     []service
	Entries                       []catalog.Entry
	ConnectedPages, CatalogPages  numbered
	IsConnected                   map[string]bool // by catalogue key
	HasConnections, WasSearchedIn bool
	Approved                      approved.Servers
	Mirror                        *catalog.MirrorStatus // for the operator
	Dialog                        *connectForm
	Outcome                       signInOutcome
}

func showGallery(ctx context.Context, v *visit) error {
	found, err := v.Connections.Visible(ctx, v.actor)
	if err != nil {
		return err
	}
	g := gallery{
		ConnectedPages: v.numbered("connected", connectedPerPage), CatalogPages: v.numbered("page", catalog.PageSize),
		IsConnected: map[string]bool{}, HasConnections: len(found) > 0, Outcome: v.signInOutcome(ctx),
	}
	for _, f := range found {
		g.IsConnected[f.CatalogKey] = true
	}
	query := catalog.Query{Text: v.query("q"), Category: v.query("category"), SignIn: v.query("sign_in"), Page: g.CatalogPages.Page}
	results, err := v.Catalog.Search(ctx, v.actor, query)
	if err != nil {
		return err
	}
	g.Entries, g.CatalogPages.Total = results.Items, results.Total
	if g.Approved, err = v.Approved.Servers(ctx, v.actor.OrgID); err != nil {
		return err
	}
	if runsCatalog(ctx) {
		g.Mirror = new(catalog.MirrorStatus)
		if *g.Mirror, err = v.Catalog.Mirror(ctx, v.actor); err != nil {
			return err
		}
	}
	g.WasSearchedIn = query.Text+query.Category+query.SignIn != ""

	found = slices.DeleteFunc(found, func(f connection.Found) bool {
		isAmongResults := slices.ContainsFunc(g.Entries, func(e catalog.Entry) bool { return e.Source == catalog.Mirrored && e.Key == f.CatalogKey })
		return g.WasSearchedIn && !isAmongResults && !matches(f, query)
	})
	sortByService(found)
	if g.Connected, err = v.services(ctx, cutPage(found, &g.ConnectedPages)); err != nil {
		return err
	}
	if v.r.URL.Query().Has("connect") {
		if g.Dialog, err = v.connectForm(ctx, v.query("connect")); err != nil {
			return err
		}
	}
	return v.show(t(ctx, "MCP servers"), galleryPage(g))
}

func (v *visit) services(ctx context.Context, found []connection.Found) ([]service, error) {
	views, err := v.Connections.Views(ctx, v.actor, found)
	if err != nil {
		return nil, err
	}
	if err := v.Agents.FillUsedBy(ctx, v.actor, views); err != nil {
		return nil, err
	}
	return v.servicesOf(ctx, views)
}

func showOwnAccounts(ctx context.Context, v *visit) error {
	found, err := v.Connections.Own(ctx, v.actor)
	if err != nil {
		return err
	}
	sortByService(found)
	services, err := v.services(ctx, found)
	if err != nil {
		return err
	}
	return v.show(t(ctx, "Accounts"), ownAccountsPage(services))
}

// main returns the account that agents offer under the service's plain prefix, if the person has several.
func (s service) main() string {
	own := slices.DeleteFunc(slices.Clone(s.Accounts), func(c connection.View) bool { return c.Scope != connection.Personal })
	if len(own) < 2 {
		return ""
	}
	return own[max(0, slices.IndexFunc(own, func(c connection.View) bool { return c.IsMain }))].ID
}
