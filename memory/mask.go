package memory

// masked is a card with its secrets replaced. Cards are masked on the way in, and again on the way out,
// since one may have been stored before Quay knew a value or a form for a secret.
func (s *Store) masked(card Card) Card {
	for _, field := range card.Fields() {
		*field.Text = s.Mask(*field.Text)
	}
	return card
}

func (s *Store) allMasked(cards []Card) []Card {
	for i, card := range cards {
		cards[i] = s.masked(card)
	}
	return cards
}

func (s *Store) maskedTurn(turn Turn) Turn {
	turn.Prompt, turn.Answer = s.Mask(turn.Prompt), s.Mask(turn.Answer)
	return turn
}
