package api

func (s *server) addChannels() {}
