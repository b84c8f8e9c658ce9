package fonts

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-fonts/dejavu/dejavusans"
	"github.com/go-fonts/dejavu/dejavusansbold"
	"github.com/go-fonts/dejavu/dejavusansmono"
	"github.com/go-fonts/dejavu/dejavusansmonobold"
	"github.com/go-text/typesetting/font"
	ot "github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
)

// A wanted family is looked for only in the files whose names start with stem,
// so that a start does not open every font on the machine.
type wanted struct{ name, stem string }

var (
	usualUI = []wanted{
		{"Inter", "inter"}, {"Inter Variable", "intervariable"},
		{"Segoe UI", "segoeui"}, {"Helvetica Neue", "helveticaneue"},
		{"Adwaita Sans", "adwaitasans"}, {"Ubuntu Sans", "ubuntusans"}, {"Ubuntu", "ubuntu"},
		{"Cantarell", "cantarell"}, {"Noto Sans", "notosans-"}, {"Liberation Sans", "liberationsans"},
	}
	usualMono = []wanted{
		{"JetBrains Mono", "jetbrainsmono"},
		{"Cascadia Mono", "cascadiamono"}, {"Consolas", "consola"}, {"Menlo", "menlo"},
		{"Adwaita Mono", "adwaitamono"}, {"DejaVu Sans Mono", "dejavusansmono"},
	}
)

var quiet = log.New(io.Discard, "", 0)

type families struct{ ui, mono family }

type family struct {
	name    string
	members []member // none for the built-in family
	missing string   // the family that was asked for instead
}

type member struct {
	location font.FontID
	aspect   font.Aspect
}

func findFamilies(options Options, files []string) families {
	return families{
		ui:   findFamily(files, options.UI, usualUI, "DejaVu Sans"),
		mono: findFamily(files, options.Mono, usualMono, "DejaVu Sans Mono"),
	}
}

func findFamily(files []string, chosen string, usual []wanted, builtIn string) family {
	if chosen != "" {
		// A file need not be named after its family, so the last try opens them all.
		usual = append([]wanted{{chosen, font.NormalizeFamily(chosen)}, {chosen, ""}}, usual...)
	}
	found := family{name: builtIn}
	for _, want := range usual {
		if members := want.members(files); len(members) > 0 {
			found = family{name: want.name, members: members}
			break
		}
	}
	if font.NormalizeFamily(chosen) != font.NormalizeFamily(found.name) {
		found.missing = chosen
	}
	return found
}

// fontFiles lists the system's fonts without opening any.
func fontFiles() []string {
	folders, _ := fontscan.DefaultFontDirectories(quiet) // with none, the built-in fonts serve
	var files []string
	for _, folder := range folders {
		// The separator makes a folder that is a link count as a folder.
		_ = filepath.WalkDir(folder+string(filepath.Separator), func(path string, _ fs.DirEntry, _ error) error {
			switch strings.ToLower(filepath.Ext(path)) {
			case ".ttf", ".otf", ".ttc", ".otc":
				files = append(files, path)
			}
			return nil
		})
	}
	return files
}

func (w wanted) members(files []string) []member {
	var members []member
	for _, path := range files {
		if strings.HasPrefix(font.NormalizeFamily(filepath.Base(path)), w.stem) {
			members = append(members, w.membersIn(path)...)
		}
	}
	return members
}

func (w wanted) membersIn(path string) []member {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	loaders, _ := ot.NewLoaders(file) // a damaged font has no members
	var members []member
	for i, loader := range loaders {
		described, _ := font.Describe(loader, nil)
		if font.NormalizeFamily(described.Family) == font.NormalizeFamily(w.name) {
			members = append(members, member{font.FontID{File: path, Index: uint16(i)}, described.Aspect})
		}
	}
	return members
}

// distance orders faces as CSS does: by width, then slant, then weight. The
// weight aimed at leans away from Medium, so SemiBold falls to Bold and Medium to Regular.
func (v variant) distance(aspect font.Aspect) float64 {
	d := math.Abs(float64(aspect.Weight) - float64(v.weight) - float64(cmp.Compare(v.weight, Medium+1)))
	if v.italic != (aspect.Style == font.StyleItalic) {
		d += 1e3
	}
	return d + 1e5*math.Abs(float64(aspect.Stretch-font.StretchNormal))
}

// open returns the family's nearest face that can be read.
func (f family) open(v variant) *face {
	members := slices.SortedStableFunc(slices.Values(f.members), func(a, b member) int {
		return cmp.Compare(v.distance(a.aspect), v.distance(b.aspect))
	})
	for _, m := range members {
		if opened, err := openFace(m.location, v.weight); err == nil {
			return opened
		}
	}
	return builtInFace(v)
}

func builtInFace(v variant) *face {
	regular, bold := dejavusans.TTF, dejavusansbold.TTF
	if v.mono {
		regular, bold = dejavusansmono.TTF, dejavusansmonobold.TTF
	}
	data := regular
	if v.weight >= SemiBold {
		data = bold
	}
	f, err := parseFace(data, 0, v.weight)
	if err != nil {
		panic(fmt.Sprintf("a built-in font is damaged: %v", err))
	}
	return f
}
