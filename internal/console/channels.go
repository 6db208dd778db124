package console

import "context"

func (c *console) addChannels() {
	c.handle("GET /channels", showFirstChannels)
	for _, path := range []string{"/channels/chat", "/channels/accounts"} {
		c.handle("GET "+path, func(ctx context.Context, v *visit) error { return v.show(t(ctx, "Channels"), channelsPage()) })
	}
}
