package memory

import "testing"

func TestAMovedRepoKeepsItsCardsAndGainsThoseOfItsNewFolder(t *testing.T) {
	s := New(t.TempDir(), nil)
	defer s.Close()
	for _, saved := range [][3]string{{"/a/demo", "one", "Herons wade"}, {"/caf\xe9/shop", "two", "Herons"}, {"/caf\xe9/shop", "two", "Herons fly"}, {"/c/other", "three", "Herons nest"}} {
		repo, err := s.Claim(saved[0])
		if err == nil {
			_, err = s.Save(Card{SessionID: saved[1], Repo: repo.Name, Author: ByAgent, Notes: Notes{Title: saved[2]}})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for range 2 {
		if err := s.MoveRepo("/a/demo", "/caf\xe9/shop"); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]int{"/caf\xe9/shop": 2, "/a/demo": 0, "/d/shop": 0, "/c/other": 1} {
		repo, _ := s.RepoAt(path)
		if hits, err := s.Search(Query{Repo: repo.Name, Text: "herons"}); len(hits) != want || repo.Cards != want {
			t.Errorf("%s is %+v, and finds %d cards (%v); want %d", path, repo, len(hits), err, want)
		}
	}
}
