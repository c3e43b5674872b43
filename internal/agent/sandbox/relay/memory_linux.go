package relay

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
)

// inodeBytes is about what the kernel spends on a file of a tmpfs, beside its content.
const inodeBytes = 1024

// memoryGauge measures a sandbox from inside. What cannot be read has just ended, and counts as nothing.
type memoryGauge struct {
	// given are the tmpfs devices that the sandbox began with. A root may be one, and is not the sandbox's memory.
	given map[string]string
}

func newMemoryGauge() memoryGauge { return memoryGauge{given: tmpfsMounts("/proc/self")} }

func (g memoryGauge) exceeds(limit uint64) bool {
	var processes []string
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, _ := strconv.Atoi(entry.Name()); pid > 1 {
			processes = append(processes, "/proc/"+entry.Name())
		}
	}
	total := g.inFiles(processes)
	resident := make([]uint64, len(processes))
	for i, process := range processes {
		resident[i], _ = sumOfFields(process+"/status", "RssAnon:", "RssShmem:", "VmSwap:")
		total += resident[i]
	}
	// That counts a page once for each process that shares it. The exact share is slow to read.
	for i := 0; i < len(processes) && total > limit; i++ {
		if share, ok := sumOfFields(processes[i]+"/smaps_rollup", "Pss_Anon:", "Pss_Shmem:", "SwapPss:"); ok {
			total = total - resident[i] + share
		} else if _, err := os.Stat(processes[i]); err != nil {
			total -= resident[i]
		}
	}
	return total > limit
}

// inFiles includes each tmpfs that a nested sandbox has mounted for itself.
func (g memoryGauge) inFiles(processes []string) uint64 {
	total := usedIn("/tmp") + usedIn("/dev/shm")
	own, _ := os.Readlink("/proc/self/ns/mnt")
	namespaces, devices := map[string]bool{own: true}, map[string]bool{}
	for _, process := range processes {
		namespace, err := os.Readlink(process + "/ns/mnt")
		if err != nil || namespaces[namespace] {
			continue
		}
		namespaces[namespace] = true
		for device, at := range tmpfsMounts(process) {
			if g.given[device] == "" && !devices[device] {
				devices[device] = true
				total += usedOn(device, process+"/root"+at)
			}
		}
	}
	return total
}

// tmpfsMounts maps each device to a place where the process has it.
func tmpfsMounts(process string) map[string]string {
	const deviceField, placeField = 2, 4
	mounts := map[string]string{}
	table, _ := os.ReadFile(process + "/mountinfo")
	for line := range bytes.Lines(table) {
		if bytes.Contains(line, []byte(" - tmpfs ")) {
			fields := bytes.Fields(line)
			// The kernel escapes in octal, as Go does.
			mounts[string(fields[deviceField])], _ = strconv.Unquote(`"` + string(bytes.ReplaceAll(fields[placeField], []byte(`"`), []byte(`\"`))) + `"`)
		}
	}
	return mounts
}

// usedOn is nothing when another mount covers the place, which may be a whole disk.
func usedOn(device, place string) uint64 {
	var stat syscall.Stat_t
	if syscall.Stat(place, &stat) != nil {
		return 0
	}
	major, minor := stat.Dev>>8&0xfff, stat.Dev&0xff|stat.Dev>>12&0xfff00
	if device != strconv.FormatUint(major, 10)+":"+strconv.FormatUint(minor, 10) {
		return 0
	}
	return usedIn(place)
}

func usedIn(place string) uint64 {
	const tmpfsMagic = 0x01021994
	var stat syscall.Statfs_t
	if syscall.Statfs(place, &stat) != nil || stat.Type != tmpfsMagic {
		return 0
	}
	return (stat.Blocks-stat.Bfree)*uint64(stat.Bsize) + (stat.Files-stat.Ffree)*inodeBytes
}

// sumOfFields adds up lines such as "RssAnon: 12 kB", in bytes, and reports whether it found them all.
func sumOfFields(path string, names ...string) (sum uint64, all bool) {
	text, _ := os.ReadFile(path)
	found := 0
	for line := range bytes.Lines(text) {
		for _, name := range names {
			if value, ok := bytes.CutPrefix(line, []byte(name)); ok {
				kibibytes, _ := strconv.ParseUint(string(bytes.Trim(value, " \tkB\n")), 10, 64)
				sum, found = sum+kibibytes<<10, found+1
			}
		}
	}
	return sum, found == len(names)
}
