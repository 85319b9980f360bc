"""Teaching people: who they are, the lessons and drills, their own mistakes, and what each should learn next."""
