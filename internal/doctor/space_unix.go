//go:build linux || darwin

package doctor

import "syscall"

// FreeSpace returns how many bytes this user may still write to a directory's disk.
func FreeSpace(dir string) (bytes uint64, known bool) {
	var disk syscall.Statfs_t
	err := syscall.Statfs(dir, &disk)
	return disk.Bavail * uint64(disk.Bsize), err == nil
}
