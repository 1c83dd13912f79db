"""HTTP and WebSocket server: HTML pages and a JSON API over `live` and `lab`."""
