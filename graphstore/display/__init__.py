"""What every interface must show alike: states, actions, events and search results."""
