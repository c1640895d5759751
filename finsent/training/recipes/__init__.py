"""How each everyday model is trained."""
