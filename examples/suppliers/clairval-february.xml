<?xml version="1.0" encoding="UTF-8"?>
<tarif>
  <produit ref="L-01"><libelle>Prise de courant blanche</libelle><ean>4000000000037</ean><reffab>SD-10W</reffab><prix>3.28</prix></produit>
  <produit ref="L-02"><libelle>Interrupteur va-et-vient blanc</libelle><ean>4000000000044</ean><reffab>WS-10W</reffab><prix>4.40</prix></produit>
  <produit ref="L-03"><libelle>Ampoule LED E27 9 W</libelle><ean>4000000000105</ean><reffab>LED-E27-9</reffab><prix>1.79</prix></produit>
  <produit ref="L-04"><libelle>Réglette LED 120 cm</libelle><ean>4000000000112</ean><reffab>LED-R120</reffab><prix>15.40</prix></produit>
</tarif>
