"""Tables, figures and the page. It draws what it is given, and computes nothing."""
