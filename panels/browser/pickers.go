package browser

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// picker makes the menus of one date, time or colour field.
type picker struct {
	report
	page  *page
	frame scriptContext
	now   time.Time
}

func (k picker) open() *Menu {
	shown := k.now
	if day, ok := k.day(); ok {
		shown = day
	}
	switch k.Type {
	case "color":
		return k.colours()
	case "time":
		return k.times()
	case "month":
		return k.months(shown.Year())
	}
	return k.calendar(shown)
}

// day is the one in the field's value, or the first of its month or week.
func (k picker) day() (time.Time, bool) {
	var year, week int
	if _, err := fmt.Sscanf(k.Text, "%d-W%d", &year, &week); err == nil {
		return mondayOf(time.Date(year, 1, 4, 0, 0, 0, 0, time.UTC)).AddDate(0, 0, 7*(week-1)), true
	}
	date := k.Text + "-01"
	day, err := time.Parse(time.DateOnly, date[:min(len(date), len(time.DateOnly))])
	return day, err == nil
}

func mondayOf(day time.Time) time.Time { return day.AddDate(0, 0, -(int(day.Weekday())+6)%7) }

// valueOf is what the field holds for a day. A date and time keeps its time.
func (k picker) valueOf(day time.Time) string {
	switch k.Type {
	case "week":
		year, week := day.ISOWeek()
		return fmt.Sprintf("%04d-W%02d", year, week)
	case "datetime-local":
		_, clock, _ := strings.Cut(k.Text, "T")
		return day.Format(time.DateOnly) + "T" + cmp.Or(clock, k.now.Format("15:04"))
	}
	return day.Format(time.DateOnly)
}

// offer adds an item that fills the field. These values sort as text, which is how the field's limits are applied.
func (k picker) offer(menu *Menu, label, value string) {
	outside := value != "" && (k.Min != "" && value < k.Min || k.Max != "" && value > k.Max)
	if value != "" && value == k.Text && menu.Selected < 0 {
		menu.Selected = len(menu.Items)
	}
	menu.Items = append(menu.Items, MenuItem{Label: label, Disabled: outside, choose: func() { k.frame.call("quayFill", value) }})
}

// turn adds an item that shows another page of the picker, and stays selected there.
func (k picker) turn(menu *Menu, label string, next func() *Menu) {
	index := len(menu.Items)
	menu.Items = append(menu.Items, MenuItem{Label: label, choose: func() {
		k.page.menu = next()
		k.page.menu.Selected = index
	}})
}

func (k picker) grid(title string, columns int) *Menu {
	menu := k.page.menuAt(k.report)
	menu.Title, menu.Columns, menu.Width = title, columns, 0
	return menu
}

func (m *Menu) addCaptions(labels ...string) {
	for _, label := range labels {
		m.Items = append(m.Items, MenuItem{Label: label, Disabled: true})
	}
}

func (k picker) calendar(shown time.Time) *Menu {
	first := time.Date(shown.Year(), shown.Month(), 1, 0, 0, 0, 0, time.UTC)
	menu := k.grid(first.Format("January 2006"), 7)
	by := func(months int) func() *Menu { return func() *Menu { return k.calendar(first.AddDate(0, months, 0)) } }
	k.turn(menu, "«", by(-12))
	k.turn(menu, "‹", by(-1))
	menu.addCaptions("", "", "")
	k.turn(menu, "›", by(1))
	k.turn(menu, "»", by(12))
	menu.addCaptions("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")
	shownAt := 0
	for day := mondayOf(first); day.Before(first.AddDate(0, 1, 0)) || day.Weekday() != time.Monday; day = day.AddDate(0, 0, 1) {
		if day.Month() != first.Month() {
			menu.addCaptions("")
			continue
		}
		if day.Day() == shown.Day() {
			shownAt = len(menu.Items)
		}
		k.offer(menu, strconv.Itoa(day.Day()), k.valueOf(day))
	}
	if menu.Selected < 0 {
		menu.Selected = shownAt
	}
	k.offer(menu, "Clear", "")
	menu.addCaptions("", "", "", "", "")
	k.offer(menu, "Today", k.valueOf(k.now))
	return menu
}

func (k picker) months(year int) *Menu {
	menu := k.grid(strconv.Itoa(year), 4)
	k.turn(menu, "‹", func() *Menu { return k.months(year - 1) })
	menu.addCaptions("", "")
	k.turn(menu, "›", func() *Menu { return k.months(year + 1) })
	for month := time.January; month <= time.December; month++ {
		k.offer(menu, month.String()[:3], fmt.Sprintf("%04d-%02d", year, month))
	}
	k.offer(menu, "Clear", "")
	return menu
}

func (k picker) times() *Menu {
	menu := k.page.menuAt(k.report)
	for minute := 0; minute < 24*60; minute += 15 {
		clock := fmt.Sprintf("%02d:%02d", minute/60, minute%60)
		k.offer(menu, clock, clock)
	}
	return menu
}

var hexColour = regexp.MustCompile(`^#?([0-9a-f]{6})$`)

func (k picker) colours() *Menu {
	const hues = 12
	menu := k.grid(oneLine(k.Text, 9)+" · choose, or type a hex code", hues)
	swatch := func(c color.NRGBA) {
		k.offer(menu, "", fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B))
		menu.Items[len(menu.Items)-1].Color = c
	}
	for step := range hues {
		swatch(fromHSL(0, 0, float64(step)/(hues-1)))
	}
	for _, lightness := range []float64{0.2, 0.35, 0.5, 0.65, 0.8, 0.92} {
		for step := range hues {
			swatch(fromHSL(float64(step), 1, lightness))
		}
	}
	menu.enter = func(typed string) bool {
		code := hexColour.FindStringSubmatch(strings.ToLower(typed))
		if code != nil {
			k.frame.call("quayFill", "#"+code[1])
		}
		return code != nil
	}
	return menu
}

// fromHSL takes the hue in twelfths of the circle.
func fromHSL(hue, saturation, lightness float64) color.NRGBA {
	channel := func(offset float64) uint8 {
		at := math.Mod(offset+hue, 12)
		return uint8(math.Round(255 * (lightness - saturation*min(lightness, 1-lightness)*max(-1, min(at-3, 9-at, 1)))))
	}
	return color.NRGBA{R: channel(0), G: channel(8), B: channel(4), A: 255}
}

// suggestions is the list of a field's datalist, or nil if nothing in it matches.
func (p *page) suggestions(r report, from scriptContext) *Menu {
	if len(r.Items) == 0 {
		return nil
	}
	menu := p.menuAt(r)
	menu.Suggests = true
	for _, option := range r.Items {
		label := option.Value
		if option.Label != "" && option.Label != label {
			label += "  ·  " + option.Label
		}
		menu.Items = append(menu.Items, MenuItem{Label: oneLine(label, maxTitle), choose: func() { from.call("quayFill", option.Value) }})
	}
	return menu
}
