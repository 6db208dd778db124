// Package replicas tests several Jackfields on one PostgreSQL database.
package replicas
