"""What the HTTP and WebSocket interfaces share. It knows no store and no user."""
