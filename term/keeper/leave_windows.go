package keeper

func (*Client) ExpectRestart() {}
func (*Client) Leave()         {}
