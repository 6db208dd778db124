package throttle

import (
	"net/http"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
)

func TestTriesReturnOneAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := NewShared(cluster.Alone(), "test", 2, time.Minute)
		expect := func(key string, waits ...time.Duration) {
			t.Helper()
			for i, want := range waits {
				if got := l.Take(key); got != want {
					t.Errorf("try %d of %s: wait %v, want %v", i, key, got, want)
				}
			}
		}
		expect("a", 0, 0, time.Minute, time.Minute)
		expect("b", 0)
		l.Return("a")
		expect("a", 0, time.Minute)
		time.Sleep(70 * time.Second)
		expect("a", 0, 50*time.Second)
		time.Sleep(time.Hour)
		expect("a", 0, 0, time.Minute)
	})
}

func TestAFloodOfKeysFreesNoneAndFillsNoMemory(t *testing.T) {
	l := newBuckets(2, time.Hour)
	l.take([]byte("held"))
	l.take([]byte("held"))
	for i := range 3 * maxKeys {
		l.take([]byte(strconv.Itoa(i)))
	}
	if l.take([]byte("held")) == 0 || len(l.fullAt) > maxKeys {
		t.Errorf("the held key is free, or %d keys are kept", len(l.fullAt))
	}
}

func clientOf(t testing.TB, peer string, forwarded ...string) string {
	proxies, err := ParseProxies([]string{"10.0.0.0/8", " ::1"})
	if err != nil {
		t.Fatal(err)
	}
	return proxies.ClientAddress(&http.Request{RemoteAddr: peer, Header: http.Header{"X-Forwarded-For": forwarded}})
}

func TestClientAddress(t *testing.T) {
	for _, c := range []struct {
		want, peer string
		forwarded  []string
	}{
		{"192.0.2.1", "192.0.2.1:5", []string{"198.51.100.7"}},
		{"10.0.0.1", "10.0.0.1:5", nil},
		{"198.51.100.7", "10.0.0.1:5", []string{"198.51.100.7"}},
		{"198.51.100.7", "[::1]:5", []string{"203.0.113.9, 198.51.100.7:443", "10.2.0.1"}},
		{"198.51.100.7", "[::ffff:10.0.0.1]:5", []string{"::ffff:198.51.100.7"}},
		{"10.0.0.1", "10.0.0.1:5", []string{"198.51.100.7, unknown"}},
		{"2001:db8:1:2::/64", "[2001:db8:1:2:3::4]:5", nil},
	} {
		if got := clientOf(t, c.peer, c.forwarded...); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
	if _, err := ParseProxies([]string{"proxy.example.com"}); err == nil {
		t.Error("a name was taken for an address")
	}
}

func FuzzAClientCannotChooseItsAddress(f *testing.F) {
	for _, seed := range []string{"", "10.0.0.2", ",,", "[::1]:80, 10.0.0.3", "fe80::1%eth0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, claimed string) {
		direct, proxied := clientOf(t, "192.0.2.1:5", claimed), clientOf(t, "10.0.0.1:5", claimed+", 192.0.2.1")
		if direct != "192.0.2.1" || proxied != direct {
			t.Errorf("%q: %s directly, %s through a proxy", claimed, direct, proxied)
		}
	})
}
