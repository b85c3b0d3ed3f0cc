"""`bowlsight demo`: the whole job, on a platform that lasts only as long as the demo."""
